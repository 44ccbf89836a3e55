#include "boundary.hpp"

namespace frameloom::c {
namespace {

struct OwnedError : frameloom_error {
    OwnedError(std::int32_t kind, const char* what, Location place) : text(what), location(std::move(place)) {
        static_cast<frameloom_error&>(*this) = {
            sizeof(frameloom_error), kind, location.line, text.c_str(), location.file.c_str(), location.pass.c_str()};
    }

    std::string text;
    Location location;
};

frameloom_error no_memory{
    sizeof(frameloom_error), FRAMELOOM_ERROR_OUT_OF_MEMORY, 0, "the host has no memory left", "", ""};

std::int32_t code_of(ErrorCode code) {
    constexpr std::pair<ErrorCode, std::int32_t> codes[] = {
        {ErrorCode::invalid_argument, FRAMELOOM_ERROR_INVALID_ARGUMENT},
        {ErrorCode::wrong_state, FRAMELOOM_ERROR_WRONG_STATE},
        {ErrorCode::invalid_chain, FRAMELOOM_ERROR_INVALID_CHAIN},
        {ErrorCode::invalid_shader, FRAMELOOM_ERROR_INVALID_SHADER},
        {ErrorCode::unsupported, FRAMELOOM_ERROR_UNSUPPORTED},
        {ErrorCode::limit_exceeded, FRAMELOOM_ERROR_LIMIT_EXCEEDED},
        {ErrorCode::io, FRAMELOOM_ERROR_IO},
        {ErrorCode::out_of_memory, FRAMELOOM_ERROR_OUT_OF_MEMORY},
        {ErrorCode::device_lost, FRAMELOOM_ERROR_DEVICE_LOST},
    };
    for (const auto& [known, number] : codes) {
        if (known == code) return number;
    }
    return FRAMELOOM_ERROR_OTHER;
}

frameloom_error* describe_exception() {
    try {
        throw;
    } catch (const Error& error) {
        return new OwnedError(code_of(error.code()), error.what(), error.location());
    } catch (const std::bad_alloc&) {
        return &no_memory;
    } catch (const std::exception& error) {
        return new OwnedError(FRAMELOOM_ERROR_OTHER, error.what(), {});
    } catch (...) {
        return new OwnedError(FRAMELOOM_ERROR_OTHER, "a library failed, and did not say why", {});
    }
}

}  // namespace

frameloom_error* current_error() noexcept {
    try {
        return describe_exception();
    } catch (const std::bad_alloc&) {
        return &no_memory;
    }
}

void refuse(const std::string& message) {
    throw Error(ErrorCode::invalid_argument, message);
}

}  // namespace frameloom::c

void frameloom_error_free(frameloom_error* error) {
    if (error != &frameloom::c::no_memory) delete static_cast<frameloom::c::OwnedError*>(error);
}

uint32_t frameloom_version() {
    constexpr std::uint32_t version = FRAMELOOM_PROJECT_VERSION;
    static_assert(FRAMELOOM_VERSION == version, "frameloom.h must state the project's version");
    return version;
}
