#include "loaders/mpv/hooks.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frameloom/chain/plan.hpp"

#include "core/text.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto resizable_points = std::to_array<std::string_view>({"RGB", "LUMA", "CHROMA", "ALPHA", "NATIVE", "MAIN"});
constexpr auto scaled_points = std::to_array<std::string_view>({"POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT"});

// A pass hooks RGB beside a plane in order to run on either kind of input. It must not run on both.
bool has_run_on_rgb(const Pass& pass, std::string_view point, const std::set<std::string_view>& fired) {
    return (point == "LUMA" || point == "CHROMA") && fired.contains("RGB") && contains(pass.hooks, "RGB");
}

// One that the code does not name is left out, so that the pass is not taken for a writer.
void bind_storage(PassWriter& writer, const Code& code, const Image& image) {
    const auto mentioned = [&](std::string_view name) { return code.mentions(name); };
    if (image.buffer == nullptr) {
        if (mentioned(image.table->name)) writer.bind_storage(declare_storage(*image.table), image.from);
        return;
    }
    define_if_tested(writer, code, image.buffer->name);
    if (std::ranges::any_of(image.buffer->variables, mentioned))
        writer.bind_storage(declare_storage(*image.buffer), image.from);
}

std::uint32_t round_side(float side, const Directive& directive) {
    if (side <= 0 || side > max_image_side) {
        directive.place.fail(fmt::format("{} '{}' comes to {}; a side has 1 to {} texels", directive.key,
                                         directive.argument, side, max_image_side),
                             side <= 0 ? ErrorCode::invalid_chain : ErrorCode::limit_exceeded);
    }
    return static_cast<std::uint32_t>(std::max(std::lround(side), 1L));
}

double variable_value(const ShaderFile& file, std::string_view name, const Globals& globals) {
    for (const Tunable& tunable : file.tunables) {
        const std::vector<std::string>& choices = tunable.parameter.choices;
        if (tunable.parameter.name == name) return globals.value_of(tunable);
        if (contains(choices, name)) return static_cast<double>(std::ranges::find(choices, name) - choices.begin());
    }
    throw Error(ErrorCode::invalid_chain, concat(file.name, ": the file has no PARAM named '", name, "'"),
                {.file = file.name});
}

}  // namespace

Hooks::Hooks(const ShaderFiles& files, const Globals& globals, PassList& passes)
    : files_(files), globals_(globals), passes_(passes) {
    for (const auto& file : files) {
        for (const Table& table : file->tables) {
            const Image image{.from = concat("@", file->owner, ".", table.name), .table = &table};
            if (table.storage) {
                passes.add_resource(image, *table.storage);
            } else {
                passes.add_texture(image);
            }
            own_[{file.get(), table.name}] = latest_[table.name] = image;
        }
        for (const Buffer& buffer : file->buffers) {
            const Image image{.from = concat("@", file->owner, ".", buffer.name), .buffer = &buffer};
            passes.add_resource(image, buffer.resource);
            own_[{file.get(), buffer.name}] = latest_[buffer.name] = image;
        }
    }
}

Image Hooks::fire(std::string_view point, Image image) {
    fired_.insert(point);
    latest_[point] = image;
    for (const auto& file : files_) {
        for (const Pass& pass : file->passes) {
            if (!contains(pass.hooks, point) || has_run_on_rgb(pass, point, fired_)) continue;
            in_pass(pass.name, [&] { image = apply({*file, pass, point, image}); });
        }
    }
    return image;
}

Image Hooks::apply(const Call& call) {
    const std::string_view save = call.pass.save == "HOOKED" ? call.point : call.pass.save;
    const bool is_own = !contains(hook_points, save);
    if (std::optional<Skip> skip = why_skipped(call)) {
        passes_.skip(call.pass, std::move(*skip));
        if (is_own) own_.try_emplace({&call.file, save});
        return call.hooked;
    }
    const Image& result = latest_[save] = run(call);
    if (is_own) own_[{&call.file, save}] = result;
    return save == call.point ? result : call.hooked;
}

bool Hooks::wants(std::string_view point) const {
    const auto wanted_by = [&](const Pass& pass) {
        if (has_run_on_rgb(pass, point, fired_)) return false;
        return contains(pass.hooks, point) || std::ranges::count(pass.references(), point, &Reference::name) > 0;
    };
    return std::ranges::any_of(files_, [&](const auto& file) { return std::ranges::any_of(file->passes, wanted_by); });
}

void Hooks::report_unfired() {
    for (const auto& file : files_) {
        for (const Pass& pass : file->passes) {
            if (std::ranges::any_of(pass.hooks, [&](std::string_view point) { return fired_.contains(point); }))
                continue;
            passes_.skip(pass, {SkipCode::missing_image,
                                fmt::format("this input has no {} to hook", fmt::join(pass.hooks, " or "))});
        }
    }
}

// libplacebo keeps each file's names apart, and mpv's older renderer shares them. Looking in the file's own first
// runs the shaders of both.
const Image* Hooks::find(const Call& call, std::string_view name) const {
    if (name == "HOOKED") return &call.hooked;
    if (const auto own = own_.find({&call.file, name}); own != own_.end()) return own->second ? &*own->second : nullptr;
    const auto latest = latest_.find(name);
    return latest != latest_.end() ? &latest->second : nullptr;
}

std::optional<Pair> Hooks::find_size(const Call& call, std::string_view name) const {
    if (name == "OUTPUT") return sides_of(globals_.output);
    if (name == "NATIVE_CROPPED") return globals_.reference.size;
    const Image* image = find(call, canonical(name));
    if (image == nullptr) return std::nullopt;
    if (image->buffer != nullptr) call.pass.place.fail(concat("the pass measures '", name, "', which is a buffer"));
    return sides_of(image->table != nullptr ? image->table->slice() : image->extent);
}

float Hooks::evaluate(const Call& call, const Expression& expression) const {
    return expression.evaluate([&](const Term& term) {
        if (!term.is_size()) return static_cast<float>(variable_value(call.file, term.name, globals_));
        return static_cast<float>((*find_size(call, term.name))[term.kind == Term::Kind::height ? 1 : 0]);
    });
}

std::optional<Skip> Hooks::why_skipped(const Call& call) const {
    const auto missing = [&](std::string_view name) {
        const std::string cause = own_.contains({&call.file, name})
                                      ? "whose pass was skipped"
                                      : concat("which does not exist yet at ", call.point);
        return Skip{SkipCode::missing_image, concat("it needs ", name, ", ", cause)};
    };
    // WHEN comes first: it is the cause where a whole file is skipped.
    for (const Expression* expression : call.pass.expressions()) {
        for (const Term& term : expression->terms()) {
            if (term.is_size() && !find_size(call, term.name)) return missing(term.name);
        }
        if (expression->directive().key == "WHEN" && evaluate(call, *expression) == 0) return explain_condition(call);
    }
    for (const Reference& bind : call.pass.binds) {
        if (find(call, bind.name) == nullptr) return missing(bind.name);
    }
    return std::nullopt;
}

Skip Hooks::explain_condition(const Call& call) const {
    bool output_decides = false;
    std::set<std::string_view> variables;
    for (const Term& term : call.pass.when->terms()) {
        if (term.is_size()) output_decides |= contains(scaled_points, term.name == "HOOKED" ? call.point : term.name);
        if (term.kind == Term::Kind::variable) variables.insert(term.name);
    }
    std::string reason = concat("WHEN '", call.pass.when->directive().argument, "' is false");
    if (output_decides) reason += concat(" for an output of ", to_string(globals_.output), " (see --output-size)");
    for (const Tunable& tunable : call.file.tunables) {
        if (tunable.source != Tunable::Source::user || !variables.contains(tunable.parameter.name)) continue;
        reason += fmt::format(" with --set {}={}", tunable.parameter.name, globals_.value_of(tunable));
    }
    return {output_decides ? SkipCode::output_size : SkipCode::condition, reason};
}

// How far OFFSET ALIGN moves the hooked texture, in its texels.
Pair Hooks::misalignment(const Call& call) const {
    if (!call.pass.align) return {};
    const Window& window = call.hooked.window;
    const Window& reference = globals_.reference;
    const auto along = [&](std::size_t axis) {
        return window.corner[axis] - reference.corner[axis] * window.size[axis] / reference.size[axis];
    };
    return {along(0), along(1)};
}

Image Hooks::target_of(const Call& call) const {
    const Pass& pass = call.pass;
    const Image& hooked = call.hooked;
    const auto side = [&](const std::optional<Expression>& expression, std::uint32_t otherwise) {
        return expression ? round_side(evaluate(call, *expression), expression->directive()) : otherwise;
    };
    Image target{.extent = {side(pass.width, hooked.extent.width), side(pass.height, hooked.extent.height)},
                 .components = pass.components.value_or(hooked.components)};
    const Pair moved = misalignment(call);
    for (const std::size_t axis : {0U, 1U}) {
        const double before = sides_of(hooked.extent)[axis];
        const double after = sides_of(target.extent)[axis];
        target.window.corner[axis] = (hooked.window.corner[axis] - moved[axis]) * after / before + pass.offset[axis];
        target.window.size[axis] = hooked.window.size[axis] * after / before;
    }
    const bool replaces = pass.save == "HOOKED" || pass.save == call.point;
    if (replaces && !contains(resizable_points, call.point) && !target.on_grid_of(hooked)) {
        pass.place.fail(concat("a pass cannot resize or OFFSET ", call.point, ", which is ", to_string(hooked.extent),
                               " here; hook MAIN, or SAVE under another name"));
    }
    return target;
}

void Hooks::bind_textures(PassWriter& writer, const Call& call) const {
    std::vector<std::string_view> names;
    const auto add = [&names](std::string_view name) {
        if (!contains(names, name)) names.push_back(name);
    };
    for (const Reference& bind : call.pass.binds) {
        add(bind.name);
        if (bind.name == "HOOKED") add(call.point);
    }
    if (contains(names, "MAIN")) add("MAINPRESUB");

    const Code& code = call.pass.code;
    const Pair moved = misalignment(call);
    const Mapping aligned{.shift = {moved[0] / call.hooked.extent.width, moved[1] / call.hooked.extent.height}};
    for (const std::string_view name : names) {
        const Image& image = *find(call, canonical(name));
        if (image.buffer != nullptr || (image.table != nullptr && image.table->storage)) {
            bind_storage(writer, code, image);
            continue;
        }
        const bool is_hooked = name == "HOOKED" || canonical(name) == call.point;
        const bool sampled = code.channels_read(name) > 0 || (image.table != nullptr && code.mentions(name));
        writer.bind(name, image, is_hooked ? aligned : Mapping{}, sampled);
        passes_.keep_channels(image, code.channels_read(name));
    }
}

Image Hooks::run(const Call& call) {
    const Pass& pass = call.pass;
    Image target = target_of(call);
    PassWriter writer(target.extent, target.components, pass.compute);
    bind_textures(writer, call);
    declare_globals(writer, pass.code, globals_, runs_++);
    declare_parameters(writer, pass.code, globals_, call.file);
    writer.set_code(pass.code.text(), {call.file.name, pass.code_line}, call.file.read_include);
    if (pass.compute) define_if_tested(writer, pass.code, "out_image");
    target.from = passes_.add(pass.name, std::move(writer), pass.place, call.file.owner);
    // Every target has four channels in libplacebo, and shaders count on it.
    if (!pass.components) passes_.allow_widening(target.from);
    return target;
}

}  // namespace frameloom::mpv
