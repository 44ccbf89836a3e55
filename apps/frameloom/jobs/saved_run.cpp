#include "jobs/saved_run.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

namespace frameloom::app {

std::optional<SavedRun> read_saved_run(const std::filesystem::path& file) try {
    const auto state = nlohmann::ordered_json::parse(std::ifstream(file, std::ios::binary));
    SavedRun run;
    state.at("version").get_to(run.version);
    state.at("output").get_to(run.output);
    if (run.version > SavedRun::current_version) return run;
    state.at("input").get_to(run.job.input);
    state.at("input_stamp").get_to(run.input_stamp);
    state.at("chain").get_to(run.job.chain);
    state.at("includes").get_to(run.includes);
    state.at("options").get_to(run.job.options);
    state.at("first_frame").get_to(run.first_frame);
    state.at("next_frame").get_to(run.checkpoint.frame);
    state.at("next_time").get_to(run.checkpoint.time);
    state.at("journal_bytes").get_to(run.checkpoint.bytes);
    return run;
} catch (const nlohmann::ordered_json::exception&) {
    return std::nullopt;
}

bool write_saved_run(const SavedRun& run, const std::filesystem::path& file) {
    const nlohmann::ordered_json state{
        {"version", run.version},
        {"output", run.output},
        {"input", run.job.input},
        {"input_stamp", run.input_stamp},
        {"chain", run.job.chain},
        {"includes", run.includes},
        {"options", run.job.options},
        {"first_frame", run.first_frame},
        {"next_frame", run.checkpoint.frame},
        {"next_time", run.checkpoint.time},
        {"journal_bytes", run.checkpoint.bytes},
    };
    const std::filesystem::path draft = file.string() + ".new";
    std::ofstream stream(draft, std::ios::binary);
    stream << state.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << '\n';
    stream.close();
    std::error_code error;
    if (stream) std::filesystem::rename(draft, file, error);
    return stream && !error;
}

}  // namespace frameloom::app
