#include "post/block_values.hpp"

#include <algorithm>
#include <cstring>

#include "chain/refusals.hpp"

namespace frameloom::post {

using Numbers = std::array<double, 16>;

struct Builtin {
    std::string_view name;
    ValueType type;
    std::uint32_t components;
    bool needs_history;
    Numbers (*get)(const FrameValues&);
};

namespace {

template <std::size_t Count>
Numbers widened(const std::array<float, Count>& floats) {
    Numbers numbers{};
    std::ranges::copy(floats, numbers.begin());
    return numbers;
}

constexpr std::array builtins{
    Builtin{"flTime", ValueType::real, 1, false, [](const FrameValues& frame) { return Numbers{frame.time}; }},
    Builtin{"flFrame", ValueType::integer, 1, false,
            [](const FrameValues& frame) { return Numbers{static_cast<double>(frame.index % (1U << 31))}; }},
    Builtin{"flPointer", ValueType::real, 4, false, [](const FrameValues& frame) { return widened(frame.pointer); }},
    Builtin{"flFarDepth", ValueType::real, 1, false, [](const FrameValues& frame) { return Numbers{frame.far_depth}; }},
    Builtin{"reprojection", ValueType::real, 16, true,
            [](const FrameValues& frame) { return widened(frame.reprojection); }},
    Builtin{"historyParams", ValueType::real, 4, true,
            [](const FrameValues& frame) { return widened(frame.history_params); }},
};

const Builtin* find_builtin(std::string_view name) {
    const auto found = std::ranges::find(builtins, name, &Builtin::name);
    return found == builtins.end() ? nullptr : &*found;
}

Value target_size(Extent extent) {
    const double width = extent.width;
    const double height = extent.height;
    return {width, height, 1 / width, 1 / height};
}

// The member's type as GLSL spells it.
std::string type_name(const shader::Member& member) {
    if (member.scalar == shader::Scalar::other) return "a type that is not 32 bits wide";
    const auto scalar = static_cast<std::size_t>(member.scalar);
    std::string name = std::array{"float", "int", "uint"}.at(scalar);
    if (member.rows > 1) name = concat(std::array{"vec", "ivec", "uvec"}.at(scalar), member.rows);
    if (member.columns > 1) name = concat("mat", member.columns, "x", member.rows);
    return member.count > 1 ? concat(name, "[", member.count, "]") : name;
}

bool accepts(const shader::Member& member, ValueType type, std::span<const double> numbers) {
    const auto all_within = [&](double low, double high) {
        return std::ranges::all_of(numbers, [=](double number) { return number >= low && number <= high; });
    };
    if (numbers.size() != member.components()) return false;
    switch (member.scalar) {
        case shader::Scalar::float32:
            return type != ValueType::boolean;
        case shader::Scalar::int32:
            return type != ValueType::real && all_within(INT32_MIN, INT32_MAX);
        case shader::Scalar::uint32:
            return type != ValueType::real && all_within(0, UINT32_MAX);
        default:
            return false;
    }
}

void put(const shader::Member& member, std::span<const double> numbers, std::span<std::byte> block) {
    for (std::uint32_t component = 0; component < member.components(); ++component) {
        std::byte* const place = &block[member.offset_of(component)];
        if (member.scalar == shader::Scalar::float32) {
            const auto real = static_cast<float>(numbers[component]);
            std::memcpy(place, &real, sizeof real);
        } else {
            const auto word = static_cast<std::uint32_t>(static_cast<std::int64_t>(numbers[component]));
            std::memcpy(place, &word, sizeof word);
        }
    }
}

void put_checked(const shader::Member& member, const Value& value, const PassSpec& pass, std::span<std::byte> block) {
    if (!accepts(member, value.type, value.numbers)) {
        const char* kind = std::array{" boolean", " integer", " real number"}.at(static_cast<std::size_t>(value.type));
        throw pass_error(ErrorCode::invalid_shader, pass, "gives '", member.name, "' ", value.numbers.size(), kind,
                         value.numbers.size() == 1 ? "" : "s", " (", to_string(value),
                         "), but its shader declares it as ", type_name(member), "; change one to fit the other");
    }
    put(member, value.numbers, block);
}

std::string unfilled_warning(const shader::Member& member, const PlannedPass& pass) {
    std::vector<std::string_view> names{"flTargetSize"};
    for (const Builtin& builtin : builtins) names.push_back(builtin.name);
    for (const auto& [name, value] : pass.values) names.emplace_back(name);
    const std::string hint =
        find_builtin(member.name) != nullptr ? "; set frame_history = true" : did_you_mean(member.name, names);
    const std::string member_name =
        member.name.empty() ? concat("the nameless member at byte ", member.offset) : concat("'", member.name, "'");
    return about_pass(pass.spec, "has no value for ", member_name, ", which stays zero", hint);
}

}  // namespace

BlockValues::BlockValues(const shader::Block& block, const PlannedPass& pass, std::vector<std::string>& warnings)
    : bytes_(block.bytes) {
    for (const shader::Member& member : block.members) {
        const Builtin* builtin = find_builtin(member.name);
        if (builtin != nullptr && (pass.spec.frame_history || !builtin->needs_history)) {
            const Value sample(builtin->type, std::vector<double>(builtin->components));
            put_checked(member, sample, pass.spec, bytes_);
            per_frame_.push_back({&member, builtin});
        } else if (member.name == "flTargetSize") {
            put_checked(member, target_size(pass.shape.extent), pass.spec, bytes_);
        } else if (const auto value = pass.values.find(member.name); value != pass.values.end()) {
            put_checked(member, value->second, pass.spec, bytes_);
        } else {
            warnings.push_back(unfilled_warning(member, pass));
        }
    }
}

void BlockValues::write(const FrameValues& frame, std::span<std::byte> destination) const {
    std::ranges::copy(bytes_, destination.begin());
    for (const auto& [member, builtin] : per_frame_) put(*member, builtin->get(frame), destination);
}

PassValues fill_blocks(const shader::Shader& shader, const PlannedPass& pass, std::vector<std::string>& warnings) {
    PassValues values;
    if (shader.push_constants) values.push_constants.emplace(*shader.push_constants, pass, warnings);
    for (const shader::Block& block : shader.uniform_blocks) values.uniform_blocks.emplace_back(block, pass, warnings);
    return values;
}

}  // namespace frameloom::post
