#include "loaders/slang/names.hpp"

#include <set>

#include "frameloom/chain/plan.hpp"

#include "core/glsl_text.hpp"
#include "core/text.hpp"
#include "loaders/foreign.hpp"

namespace frameloom::slang {
namespace {

PassInput input_of(std::string from, const Sampling& sampling, std::uint32_t frames_back = 0) {
    return {.from = std::move(from),
            .filter = sampling.filter,
            .wrap = sampling.wrap,
            .frames_back = frames_back,
            .mips = sampling.mips};
}

// RetroArch mixes the mips that a pass reads only if that pass's own target has mips too.
PassInput read_as_by(const Preset& preset, std::size_t reader, std::string from, std::uint32_t frames_back = 0) {
    PassInput input = input_of(std::move(from), preset.passes[reader].source, frames_back);
    input.blend_mips = reader + 1 < preset.passes.size() && preset.passes[reader + 1].source.mips;
    return input;
}

}  // namespace

Names::Names(const Preset& preset, std::span<const PassSpec> passes, std::span<const std::string> aliases)
    : preset_(preset) {
    const std::string input(chain_input);
    names_ = {
        {"MVP", BoundValue{.meaning = Meaning::quad_matrix}},
        {"OutputSize", BoundValue{.meaning = Meaning::target_size}},
        {"FinalViewportSize", BoundValue{.meaning = Meaning::size, .size = Size::of_output()}},
        {"FrameCount", BoundValue{.meaning = Meaning::frame}},
        {"FrameTimeDelta", BoundValue{.meaning = Meaning::frame_microseconds}},
        {"OriginalFPS", BoundValue{.meaning = Meaning::frame_rate}},
        {"SourceSize", BoundValue{.meaning = Meaning::size}},
        {"HDRMode", HdrSwitch{}},
        {"EnableHDR", HdrSwitch{}},
    };
    add_image("Original", "", sources_.emplace_back(Read{read_as_by(preset, 0, input)}));
    for (std::uint32_t back = 0; back <= max_frames_back; ++back) {
        PassInput earlier = read_as_by(preset, 0, input, back);
        earlier.mips &= back == 0;
        add_image("OriginalHistory", concat(back), {earlier});
    }
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const std::size_t next = std::min(index + 1, passes.size() - 1);
        const Read output = sources_.emplace_back(Read{read_as_by(preset, next, passes[index].name), index + 1});
        Read feedback{read_as_by(preset, index, passes[index].name, 1)};
        feedback.input.mips = next > index && preset.passes[next].source.mips;
        add_image("PassOutput", concat(index), output);
        add_image("PassFeedback", concat(index), feedback);
        if (aliases[index].empty()) continue;
        add_image(aliases[index], "", output);
        add_image(aliases[index] + "Feedback", "", feedback);
    }
    for (std::size_t index = 0; index < preset.textures.size(); ++index) {
        const PresetTexture& texture = preset.textures[index];
        const Read read{input_of(texture_name(texture.name), texture.sampling)};
        add_image(texture.name, "", read);
        add_image("User", concat(index), read);
    }
    names_.erase("Source");
}

void Names::add_image(const std::string& stem, const std::string& number, const Read& read) {
    const Size size = read.input.from == chain_input ? Size::of_input() : Size::of_pass(read.input.from);
    names_.try_emplace(stem + number, read);
    names_.try_emplace(concat(stem, "Size", number), BoundValue{.meaning = Meaning::size, .size = size});
}

const std::vector<const Names::Name*>& Names::mentioned_in(const ShaderFile& file) {
    const auto [known, is_new] = mentions_.try_emplace(&file);
    if (!is_new) return known->second;
    std::set<const Name*> found;
    for (const std::string_view token : split_tokens(file.text)) {
        const auto name = names_.find(token);
        if (name != names_.end() && found.insert(&*name).second) known->second.push_back(&*name);
    }
    return known->second;
}

void Names::bind(PassSpec& pass, std::size_t index, const SlangShader& shader) {
    pass.inputs.emplace_back(sources_[index].input).sampler = "Source";
    std::set<const Name*> bound;
    for (const ShaderFile* file : shader.files) {
        for (const Name* name : mentioned_in(*file)) {
            if (!bound.insert(name).second) continue;
            if (const auto* read = std::get_if<Read>(&name->second)) {
                if (index >= read->first_reader) pass.inputs.emplace_back(read->input).sampler = name->first;
            } else if (const auto* meant = std::get_if<BoundValue>(&name->second)) {
                BoundValue& value = pass.bind.emplace_back(*meant);
                value.member = name->first;
                if (value.meaning == Meaning::frame) value.modulus = preset_.passes[index].frame_count_mod;
            } else {
                knows_hdr_ = true;
            }
        }
    }
}

}  // namespace frameloom::slang
