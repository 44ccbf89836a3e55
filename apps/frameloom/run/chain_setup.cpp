#include "run/chain_setup.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "frameloom/effects/effects.hpp"
#include "frameloom/loaders/load.hpp"

#include "cli/messages.hpp"
#include "media/image/image_file.hpp"
#include "stills/raster.hpp"

namespace frameloom::app {
namespace {

// Decodes the images that a chain has announced on all cores, a few ahead of their use.
class ChainImages {
public:
    void expect(std::span<const std::filesystem::path> files) { waiting_.assign(files.begin(), files.end()); }

    Pixels read(const std::filesystem::path& file) {
        for (; !waiting_.empty() && started_.size() <= std::thread::hardware_concurrency(); waiting_.pop_front())
            started_[waiting_.front()] = std::async(std::launch::async, decode, waiting_.front());
        auto started = started_.extract(file);
        return started ? started.mapped().get() : decode(file);
    }

private:
    static Pixels decode(const std::filesystem::path& file) { return video::to_pixels(read_still(file).picture); }

    std::deque<std::filesystem::path> waiting_;
    std::map<std::filesystem::path, std::future<Pixels>> started_;
};

}  // namespace

LoadedChain load_chain(const ChainOptions& options) {
    ChainImages images;
    const LoadOptions loading{
        .read_image = [&](const std::filesystem::path& file) { return images.read(file); },
        .expect_images = [&](std::span<const std::filesystem::path> files) { images.expect(files); }};
    LoadedChain chain{load_chains(options.chains, loading)};
    chain.only_copies = options.chains == std::vector{effects::copy().name};
    std::vector<std::pair<std::string, std::string>> texts;
    texts.reserve(options.settings.size());
    for (const auto& [name, text] : options.settings) {
        if (text.find('@') == std::string::npos) {
            texts.emplace_back(name, text);
        } else {
            chain.key_frames.add(chain.recipe, name, text);
        }
    }
    for (const auto& [name, text] : texts) chain.key_frames.refuse_as_constant(chain.recipe, name);
    chain.settings = parse_settings(chain.recipe, texts);
    chain.settings.merge(chain.key_frames.at(0, 0));
    return chain;
}

void LoadedChain::fit_to_files(const video::Picture& input, const std::filesystem::path& output) {
    if (!only_copies) return;
    const StillFormat* format = format_named(output);
    const bool reads_light = holds_light(input.format);
    const bool writes_light = format != nullptr && format->holds_light;
    recipe.input_color = recipe.output_color = reads_light == writes_light ? ColorMode::stored : ColorMode::linear;
}

void print_plan_notes(const Plan& plan, const ChainOptions& options) {
    std::ranges::for_each(plan.notes, print_note);
    if (plan.skipped.empty()) return;
    const SkippedPass& first = plan.skipped.front();
    const std::string passes = plan.skipped.size() == 1
                                   ? fmt::format("the pass '{}'", first.name)
                                   : fmt::format("{} passes, the first being '{}'", plan.skipped.size(), first.name);
    const bool by_size = std::ranges::count(plan.skipped, SkipCode::output_size, &SkippedPass::code) > 0;
    print_note(fmt::format("skipped {}: {}. {}'frameloom plan' lists each with its reason.", passes, first.reason,
                           by_size && !options.output_size ? "Most upscalers need a larger --output-size. " : ""));
}

}  // namespace frameloom::app
