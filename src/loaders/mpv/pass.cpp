#include "core/text.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto pass_keys = std::to_array<std::string_view>(
    {"HOOK", "BIND", "SAVE", "DESC", "WIDTH", "HEIGHT", "WHEN", "COMPONENTS", "OFFSET", "COMPUTE"});

void add_hook(Pass& pass, const Directive& directive) {
    const std::string_view point = canonical(directive.name());
    if (!contains(hook_points, point)) {
        directive.place.fail(concat("there is no hook point '", point, "'", did_you_mean(point, hook_points)));
    }
    if (!contains(pass.hooks, point)) pass.hooks.push_back(point);
}

void add_bind(Pass& pass, const Directive& directive) {
    if (pass.binds.size() == max_binds) {
        directive.place.fail(concat("a pass may bind ", max_binds, " textures"), ErrorCode::limit_exceeded);
    }
    pass.binds.push_back({canonical(directive.name()), directive.place});
}

void set_offset(Pass& pass, const Directive& directive) {
    if (directive.argument == "ALIGN") {
        pass.align = true;
    } else {
        std::ranges::copy(directive.numbers(2, 2), pass.offset.begin());
    }
}

Compute read_compute(const Directive& directive) {
    constexpr std::uint32_t largest_side = 65536;
    const std::vector<std::uint32_t> sides = directive.counts(2, 4, largest_side);
    if (sides.size() == 3) directive.place.fail("COMPUTE takes a block size, and then both sides of the work group");
    return {.block = {sides[0], sides[1]}, .threads = {sides[sides.size() - 2], sides.back()}};
}

void apply_directive(Pass& pass, const Directive& directive) {
    if (directive.key == "HOOK") {
        add_hook(pass, directive);
    } else if (directive.key == "BIND") {
        add_bind(pass, directive);
    } else if (directive.key == "SAVE") {
        pass.save = canonical(directive.name());
    } else if (directive.key == "WIDTH") {
        pass.width.emplace(directive);
    } else if (directive.key == "HEIGHT") {
        pass.height.emplace(directive);
    } else if (directive.key == "WHEN") {
        pass.when.emplace(directive);
    } else if (directive.key == "COMPONENTS") {
        pass.components = directive.counts(1, 1, 4).front();
    } else if (directive.key == "OFFSET") {
        set_offset(pass, directive);
    } else if (directive.key == "COMPUTE") {
        pass.compute = read_compute(directive);
    } else if (directive.key != "DESC") {
        directive.refuse(pass_keys);
    }
}

// A name that starts with "@" would be taken for an external.
std::string name_of_pass(const Block& block, std::string_view unnamed) {
    std::string_view name;
    for (const Directive& directive : block.directives) {
        if (directive.key == "DESC") name = directive.argument;
    }
    if (name.empty()) name = unnamed;
    return concat(name.starts_with('@') ? "_" : "", name);
}

}  // namespace

std::vector<const Expression*> Pass::expressions() const {
    std::vector<const Expression*> found;
    for (const auto* expression : {&when, &width, &height}) {
        if (*expression) found.push_back(&**expression);
    }
    return found;
}

std::vector<Reference> Pass::references() const {
    std::vector<Reference> found = binds;
    for (const Expression* expression : expressions()) {
        for (const Term& term : expression->terms()) {
            if (term.is_size()) found.push_back({canonical(term.name), expression->directive().place});
        }
    }
    return found;
}

Pass parse_pass(const Block& block, std::string_view unnamed) {
    Pass pass{.name = name_of_pass(block, unnamed),
              .place = block.directives.front().place,
              .code = Code(block.body),
              .code_line = block.body_place.line};
    in_pass(pass.name, [&] {
        for (const Directive& directive : block.directives) apply_directive(pass, directive);
        if (pass.hooks.empty()) pass.place.fail("the pass has no HOOK; any line without '//!' ends its directives");
        if (!pass.code.mentions("hook")) pass.place.fail("the pass has no function hook() after its directives");
    });
    return pass;
}

}  // namespace frameloom::mpv
