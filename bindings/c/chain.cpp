#include "chain.hpp"

#include <fstream>
#include <iterator>

#include "frameloom/loaders/load.hpp"

#include "stills/still.hpp"

namespace frameloom::c {
namespace {

FileReader reader_of(std::span<const frameloom_file* const> files) {
    if (files.empty()) return nullptr;
    auto by_name = std::make_shared<std::map<std::filesystem::path, std::string>>();
    for (const frameloom_file* given : files) {
        const frameloom_file file = read(given, "a file");
        const std::span bytes = list(static_cast<const char*>(file.bytes), file.byte_count, "a file's bytes");
        const std::filesystem::path name = required_text(file.name, "a file's name");
        (*by_name)[name.lexically_normal()].assign(bytes.begin(), bytes.end());
    }
    return [by_name](const std::filesystem::path& name) {
        const auto found = by_name->find(name.lexically_normal());
        if (found == by_name->end()) throw Error(ErrorCode::io, "'" + name.string() + "' is not among the files given");
        return found->second;
    };
}

Pixels read_image(const std::filesystem::path& name, const FileReader& reader) {
    const auto from_disk = [&] {
        std::ifstream file(name, std::ios::binary);
        if (!file) throw Error(ErrorCode::io, "it cannot be opened");
        return std::string(std::istreambuf_iterator<char>(file), {});
    };
    try {
        const std::optional<app::Still> still = app::decode_still(reader ? reader(name) : from_disk(), "");
        if (!still) throw Error(ErrorCode::unsupported, "it is not PNG, JPEG, TIFF, EXR, WebP, AVIF, HEIC or JPEG XL");
        return video::to_pixels(still->picture);
    } catch (const Error& error) {
        throw Error(error.code(), "cannot read '" + name.string() + "': " + error.what(), {.file = name.string()});
    }
}

std::unique_ptr<frameloom_chain> load(std::span<const char* const> names, const frameloom_load_options& options) {
    std::vector<std::string> chains;
    for (const char* name : names) chains.push_back(required_text(name, "a chain's name"));
    const FileReader reader = reader_of(list(options.files, options.file_count, "files"));
    auto chain = std::make_unique<frameloom_chain>();
    chain->recipe = load_chains(chains, {[&](const auto& file) { return read_image(file, reader); }, reader});
    chain->options.cache_folder = options.cache_folder != nullptr ? options.cache_folder : default_cache_folder();
    chain->options.matrix_cores =
        pick({MatrixCores::automatic, MatrixCores::on, MatrixCores::off}, options.matrix_cores, "matrix_cores");
    chain->device_name = options.device != nullptr ? options.device : "";
    list_parameters(*chain);
    return chain;
}

std::string notes_of(const PostStack& stack) {
    std::string text;
    for (const std::string& note : stack.plan().notes) text += note + "\n";
    for (const SkippedPass& pass : stack.plan().skipped)
        text += "skipped the pass '" + pass.name + "': " + pass.reason + "\n";
    for (const std::string& warning : stack.warnings()) text += warning + "\n";
    return text;
}

}  // namespace

FrameInfo frame_at(const double* time, double frame_rate) {
    FrameInfo frame;
    if (time != nullptr) frame.time = *time;
    if (frame_rate != 0) frame.frame_rate = frame_rate;
    return frame;
}

}  // namespace frameloom::c

namespace c = frameloom::c;

frameloom_error* frameloom_chain_load(const char* const* names, size_t name_count,
                                      const frameloom_load_options* options, frameloom_chain** chain) {
    return c::guarded([&] {
        c::required(chain, "chain") = nullptr;
        *chain = c::load(c::list(names, name_count, "names"),
                         options != nullptr ? c::read(options, "options") : frameloom_load_options{})
                     .release();
    });
}

void frameloom_chain_free(frameloom_chain* chain) {
    delete chain;
}

frameloom_error* frameloom_chain_reset(frameloom_chain* chain) {
    return c::guarded([&] {
        if (frameloom::PostStack* stack = c::required(chain, "chain").running_stack()) stack->reset_state();
    });
}

frameloom_error* frameloom_chain_notes(frameloom_chain* chain, const char** text) {
    return c::guarded([&] {
        const frameloom::PostStack* stack = c::required(chain, "chain").running_stack();
        chain->text = stack != nullptr ? c::notes_of(*stack) : "";
        c::required(text, "text") = chain->text.c_str();
    });
}
