#include "loaders/slang/preset.hpp"

#include <cmath>
#include <numeric>

#include "frameloom/chain/plan.hpp"

#include "loaders/place.hpp"
#include "loaders/slang/scanner.hpp"

namespace frameloom::slang {
namespace {

struct PresetFile {
    Entries entries;  // Of a repeated key, the first.
    std::vector<Entry> references;
};

PresetFile parse(std::string_view text, const std::string& name) {
    PresetFile file;
    for_each_line(text, [&](std::string_view line, std::uint32_t number) {
        Scanner scanner(line);
        if (line.starts_with("#reference ") && scanner.take("#reference")) {
            file.references.push_back({std::string(scanner.value()), {name, number}});
        } else if (const std::string_view key = scanner.word(" \t=#"); !key.empty() && scanner.take("=")) {
            file.entries.try_emplace(std::string(key), Entry{std::string(scanner.value()), {name, number}});
        }
    });
    return file;
}

std::filesystem::path path_in(const Entry& entry, const Sources& sources) {
    return sources.locate(entry.text, entry.place.file).lexically_normal();
}

// Follows `#reference`. What is referred to comes first, so that the referring file overrides it.
class ReferenceWalk {
public:
    explicit ReferenceWalk(Sources& sources) : sources_(sources) {}

    void visit(const std::filesystem::path& path, std::string_view text, std::size_t depth) {
        const PresetFile file = parse(text, path.string());
        for (const Entry& reference : file.references) {
            if (depth == max_reference_depth || ++references_ > max_references) {
                fail_at(reference.place, ErrorCode::limit_exceeded, "a preset can refer to ", max_references,
                        " others in all, nested ", max_reference_depth, " deep; does one refer to itself?");
            }
            const std::filesystem::path next = path_in(reference, sources_);
            visit(next, at_place(reference.place, [&] { return sources_.text(next); }), depth + 1);
        }
        if (const auto shaders = file.entries.find("shaders");
            shaders != file.entries.end() && file.references.empty()) {
            if (!root.empty()) refuse_at(shaders->second.place, "only a preset's first #reference may have passes");
            root = file.entries;
        }
        for (const auto& [key, entry] : file.entries) overrides.insert_or_assign(key, entry);
    }

    Entries root;  // Of the one file that has the passes.
    Entries overrides;

private:
    Sources& sources_;
    std::size_t references_ = 0;
};

// The keys that have the same start and end, as those of a pass or a texture do.
class Keys {
public:
    Keys(const Entries& entries, std::string start, std::string end)
        : entries_(entries), start_(std::move(start)), end_(std::move(end)) {}

    [[nodiscard]] const Entry* find(std::string_view key) const {
        const auto found = entries_.find(concat(start_, key, end_));
        return found == entries_.end() || found->second.text.empty() ? nullptr : &found->second;
    }

    [[nodiscard]] std::string text(std::string_view key) const { return find(key) != nullptr ? find(key)->text : ""; }

    [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const {
        const std::string value = text(key);
        return value == "true" || value == "1" || (otherwise && value != "false" && value != "0");
    }

    [[nodiscard]] Wrap wrap() const {
        const std::string mode = text("wrap_mode");
        if (mode == "clamp_to_edge") return Wrap::clamp;
        if (mode == "repeat") return Wrap::repeat;
        return mode == "mirrored_repeat" ? Wrap::mirror : Wrap::border;
    }

private:
    const Entries& entries_;
    std::string start_;
    std::string end_;
};

double number_in(const Entry& entry, double least, double most) {
    const std::optional<double> number = Scanner(entry.text).number();
    if (number && *number >= least && *number <= most) return *number;
    refuse_at(entry.place, "'", entry.text, "' must be a number from ", to_string(Value(least)), " to ",
              to_string(Value(most)));
}

Length read_length(const Keys& keys, std::string_view axis) {
    const Entry* type =
        keys.find("scale_type") != nullptr ? keys.find("scale_type") : keys.find(concat("scale_type", axis));
    const Entry* scale = keys.find("scale") != nullptr ? keys.find("scale") : keys.find(concat("scale", axis));
    if (type != nullptr && type->text == "absolute") {
        if (scale == nullptr) refuse_at(type->place, "an absolute size needs a scale");
        return {.anchor = Anchor::texel, .numerator = static_cast<std::uint32_t>(number_in(*scale, 1, max_image_side))};
    }
    if (type != nullptr && type->text != "source" && type->text != "viewport")
        refuse_at(type->place, "the scale type '", type->text, "' is none of source, viewport and absolute");
    constexpr std::uint32_t parts = 1'000'000;
    const auto count =
        static_cast<std::uint32_t>(std::llround(parts * (scale != nullptr ? number_in(*scale, 1.0 / parts, 4096) : 1)));
    const std::uint32_t common = std::gcd(count, parts);
    return {.anchor = type != nullptr && type->text == "viewport" ? Anchor::output : Anchor::source,
            .numerator = count / common,
            .denominator = parts / common,
            .rounding = Rounding::nearest};
}

PresetPass read_pass(const Keys& keys, const Entry& shader, const Sources& sources) {
    PresetPass pass{.shader = path_in(shader, sources),
                    .place = shader.place,
                    .alias = keys.text("alias"),
                    .source = {keys.flag("filter_linear") ? Filter::linear : Filter::nearest, keys.wrap(),
                               keys.flag("mipmap_input")}};
    if (const Entry* modulus = keys.find("frame_count_mod"))
        pass.frame_count_mod = static_cast<std::uint32_t>(number_in(*modulus, 0, UINT32_MAX));
    // RetroArch heeds neither a scale nor a framebuffer's kind without a scale type.
    if (keys.text("scale_type").empty() && keys.text("scale_type_x").empty() && keys.text("scale_type_y").empty())
        return pass;
    pass.size = {read_length(keys, "_x"), read_length(keys, "_y")};
    if (keys.flag("float_framebuffer")) pass.format = Format::rgba16f;
    if (keys.flag("srgb_framebuffer")) pass.format = Format::rgba8_srgb;
    return pass;
}

std::vector<PresetPass> read_passes(const Entries& root, const Sources& sources) {
    const Entry& total = root.at("shaders");
    const auto count = static_cast<std::size_t>(number_in(total, 1, max_passes));
    std::vector<PresetPass> passes;
    for (std::size_t index = 0; index < count; ++index) {
        const Keys keys(root, "", concat(index));
        const Entry* shader = keys.find("shader");
        if (shader == nullptr) refuse_at(total.place, "the preset has ", count, " shaders, but no 'shader", index, "'");
        passes.push_back(read_pass(keys, *shader, sources));
    }
    return passes;
}

std::vector<PresetTexture> read_textures(const Entries& root, const Entries& overrides, const Sources& sources) {
    std::vector<PresetTexture> textures;
    const Entry* list = Keys(root, "", "").find("textures");
    if (list == nullptr) return textures;
    Scanner names(list->text);
    do {
        const std::string name(names.word(";"));
        if (name.empty()) continue;
        if (textures.size() == max_textures)
            fail_at(list->place, ErrorCode::limit_exceeded, "the limit is ", max_textures, " textures");
        const Entry* file = Keys(overrides, "", "").find(name);
        if (file == nullptr) refuse_at(list->place, "the texture '", name, "' has no file; add ", name, " = \"FILE\"");
        const Keys keys(root, name + "_", "");
        textures.push_back(
            {name,
             path_in(*file, sources),
             file->place,
             {keys.flag("linear", true) ? Filter::linear : Filter::nearest, keys.wrap(), keys.flag("mipmap")}});
    } while (names.take(";"));
    return textures;
}

}  // namespace

Preset read_preset(const std::filesystem::path& file, Sources& sources) {
    ReferenceWalk walk(sources);
    walk.visit(file, sources.text(file), 0);
    if (walk.root.empty()) {
        refuse_at({file.string()},
                  "the preset has no passes: neither it nor a preset that it refers to sets 'shaders'");
    }
    return {read_passes(walk.root, sources), read_textures(walk.root, walk.overrides, sources),
            std::move(walk.overrides)};
}

}  // namespace frameloom::slang
