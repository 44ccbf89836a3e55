#include "run/json_files.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "frameloom/core/text.hpp"

namespace frameloom::app {
namespace {

using Json = nlohmann::ordered_json;

std::optional<Matrix> to_matrix(const Json& entry) {
    if (!entry.is_array()) return std::nullopt;
    std::vector<const Json*> numbers;
    for (const Json& part : entry) {
        if (part.is_array() && part.size() == 4 && entry.size() == 4) {
            for (const Json& number : part) numbers.push_back(&number);
        } else {
            numbers.push_back(&part);
        }
    }
    Matrix matrix{};
    if (numbers.size() != matrix.size() || !std::ranges::all_of(numbers, &Json::is_number)) return std::nullopt;
    std::ranges::transform(numbers, matrix.begin(), [](const Json* number) { return number->get<float>(); });
    return matrix;
}

Json to_json(const PassTimes& times) {
    Json passes = Json::array();
    for (const PassStatus& pass : times.means()) {
        const char* stage = pass.stage == Stage::compute ? "compute" : "fragment";
        passes.push_back({{"name", pass.name}, {"stage", stage}, {"gpu_ms", pass.gpu_ms}, {"matrix", pass.matrix}});
    }
    return passes;
}

}  // namespace

std::vector<Matrix> read_cameras(const std::filesystem::path& file) {
    const auto refusal = [&](std::string_view why) {
        return Error(ErrorCode::io, fmt::format("{}: {}", file.string(), why));
    };
    Json list;
    try {
        list = Json::parse(read_text(file));
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw refusal(what.substr(what.find("] ") + 2));
    }
    if (!list.is_array()) throw refusal("a camera file is a list of matrices, one for each frame");
    std::vector<Matrix> cameras;
    for (const Json& entry : list) {
        const std::optional<Matrix> matrix = to_matrix(entry);
        if (!matrix) throw refusal(fmt::format("the matrix of frame {} is not a list of 16 numbers", cameras.size()));
        cameras.push_back(*matrix);
    }
    return cameras;
}

std::string stats_json(std::uint64_t target_bytes, const RunTimes& times) {
    Json stats{{"target_bytes", target_bytes}, {"passes", to_json(times.passes)}, {"conversions", Json::array()}};
    for (const Json& pass : to_json(times.conversions)) {
        // Readers of the file count on finding these two among the passes.
        const bool makes_plane = pass["name"] == "to_luma" || pass["name"] == "to_chroma";
        stats[makes_plane ? "passes" : "conversions"].push_back(pass);
    }
    return stats.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace frameloom::app
