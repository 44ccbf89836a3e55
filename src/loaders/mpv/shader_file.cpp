#include "loaders/mpv/shader_file.hpp"

#include <map>

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom::mpv {
namespace {

// A blank after the backslash of a continued line would end its macro.
std::string without_trailing_blanks(std::string_view text) {
    std::string kept;
    for (const char letter : text) {
        if (letter == '\n') kept.resize(kept.find_last_not_of(" \t") + 1);
        kept += letter;
    }
    return kept;
}

// BIND takes both kinds, so they share their names.
void check_name_is_new(const ShaderFile& file, const Block& block, std::string_view what) {
    const Directive& first = block.directives.front();
    if (std::ranges::count(file.tables, first.name(), &Table::name) +
            std::ranges::count(file.buffers, first.name(), &Buffer::name) >
        0) {
        first.place.fail(concat("the ", what, " '", first.name(), "' is declared twice"));
    }
}

void add_tunable(ShaderFile& file, const Block& block) {
    const Place& place = block.directives.front().place;
    Tunable tunable = parse_tunable(block);
    tunable.parameter.owner = file.owner;
    std::size_t names = 1 + tunable.parameter.choices.size();
    for (const Tunable& earlier : file.tunables) {
        if (earlier.parameter.name == tunable.parameter.name) {
            place.fail(concat("the parameter '", tunable.parameter.name, "' is declared twice"));
        }
        names += 1 + earlier.parameter.choices.size();
    }
    if (names > max_parameters) {
        place.fail(concat("a file may have ", max_parameters, " parameters and choices"), ErrorCode::limit_exceeded);
    }
    file.tunables.push_back(std::move(tunable));
}

// A parameter that an expression reads decides which passes there are, or their sizes.
void mark_structural_parameters(ShaderFile& file) {
    std::map<std::string_view, Tunable*> variables;
    for (Tunable& tunable : file.tunables) {
        variables.emplace(tunable.parameter.name, &tunable);
        for (const std::string& choice : tunable.parameter.choices) variables.emplace(choice, nullptr);
    }
    const auto mark = [&](std::string_view name, const Place& place) {
        const auto found = variables.find(name);
        if (found == variables.end()) {
            std::vector<std::string_view> known;
            known.reserve(variables.size());
            for (const auto& [variable, tunable] : variables) known.push_back(variable);
            place.fail(concat("the file has no PARAM named '", name, "'", did_you_mean(name, known)));
        }
        if (found->second == nullptr) return;
        if (found->second->source == Tunable::Source::time) {
            place.fail("PTS is not supported in an expression: the passes cannot change with each frame",
                       ErrorCode::unsupported);
        }
        found->second->parameter.structural = true;
    };
    for (const Pass& pass : file.passes) {
        for (const Expression* expression : pass.expressions()) {
            for (const Term& term : expression->terms()) {
                if (term.kind != Term::Kind::variable) continue;
                in_pass(pass.name, [&] { mark(term.name, expression->directive().place); });
            }
        }
    }
}

}  // namespace

ShaderFile::ShaderFile(std::string file_name, std::string_view bytes, std::string owner_name)
    : name(std::move(file_name)), text(without_trailing_blanks(clean_text(bytes, name))), owner(std::move(owner_name)) {
    const std::vector<Block> blocks = split_blocks(name, text);
    if (blocks.empty()) {
        Place{name}.fail("this is no mpv user shader: it has no '//!HOOK' line");
    }
    for (const Block& block : blocks) {
        const std::string_view kind = block.directives.front().key;
        if (kind == "TEXTURE") {
            check_name_is_new(*this, block, "texture");
            tables.push_back(parse_table(block));
        } else if (kind == "BUFFER") {
            check_name_is_new(*this, block, "buffer");
            buffers.push_back(parse_buffer(block));
        } else if (kind == "PARAM") {
            add_tunable(*this, block);
        } else {
            passes.push_back(parse_pass(block, concat(owner, ".", passes.size() + 1)));
        }
    }
    mark_structural_parameters(*this);
}

}  // namespace frameloom::mpv
