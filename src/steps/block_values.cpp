#include "steps/block_values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "chain/builtin_values.hpp"
#include "chain/refusals.hpp"
#include "shader/quad/combine.hpp"

namespace frameloom::steps {

namespace {

using Numbers = std::array<double, 16>;

template <std::size_t Count>
Numbers widened(const std::array<float, Count>& floats) {
    Numbers numbers{};
    std::ranges::copy(floats, numbers.begin());
    return numbers;
}

// Sizes are known from the plan, and are not asked for here.
Numbers numbers_of(Meaning meaning, std::uint32_t modulus, const FrameValues& frame) {
    switch (meaning) {
        case Meaning::time:
            return {frame.time};
        case Meaning::time_delta:
            return {frame.time_delta};
        case Meaning::timestamp:
            return {frame.timestamp};
        case Meaning::frame_rate:
            return {frame.frame_rate};
        case Meaning::frame_microseconds:
            return {std::min<double>(std::round(1e6 / frame.frame_rate), INT32_MAX)};
        case Meaning::frame:
            return {static_cast<double>((modulus > 0 ? frame.index % modulus : frame.index) % (1U << 31))};
        case Meaning::pointer:
            return widened(frame.pointer);
        case Meaning::far_depth:
            return {frame.far_depth};
        case Meaning::reprojection:
            return widened(frame.reprojection);
        case Meaning::history_params:
            return widened(frame.history_params);
        case Meaning::quad_matrix:
        case Meaning::target_size:
        case Meaning::size:
            break;
    }
    return {};
}

// The value itself where it is the same in every frame, and zeros of its type otherwise.
Value first_value(const PlannedValue& bound, const shader::Member& member) {
    const auto reals = [](std::size_t count) { return Value(ValueType::real, std::vector<double>(count)); };
    const double width = bound.extent.width;
    const double height = bound.extent.height;
    switch (bound.meaning) {
        case Meaning::frame:
        case Meaning::frame_microseconds:
            return 0;
        case Meaning::pointer:
        case Meaning::history_params:
            return reals(4);
        case Meaning::reprojection:
            return reals(16);
        case Meaning::quad_matrix:
            return {ValueType::real, {shader::quad_matrix.begin(), shader::quad_matrix.end()}};
        case Meaning::target_size:
        case Meaning::size:
            if (member.components() == 2) return {ValueType::integer, {width, height}};
            return {width, height, 1 / width, 1 / height};
        case Meaning::time:
        case Meaning::time_delta:
        case Meaning::timestamp:
        case Meaning::frame_rate:
        case Meaning::far_depth:
            break;
    }
    return reals(1);
}

bool changes_each_frame(Meaning meaning) {
    return meaning != Meaning::quad_matrix && meaning != Meaning::target_size && meaning != Meaning::size;
}

const BuiltinValue* find_builtin(std::string_view name) {
    const auto found = std::ranges::find(builtin_values, name, &BuiltinValue::name);
    return found == builtin_values.end() ? nullptr : &*found;
}

std::optional<PlannedValue> find_bound(const std::string& member, const PlannedPass& pass) {
    if (const auto own = std::ranges::find(pass.bound, member, &PlannedValue::member); own != pass.bound.end())
        return *own;
    const BuiltinValue* builtin = find_builtin(member);
    if (builtin == nullptr || (builtin->needs_history && !pass.spec.frame_history)) return std::nullopt;
    return PlannedValue{{member, builtin->meaning}, pass.shape.extent};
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
    std::vector<std::string_view> names;
    names.reserve(builtin_values.size() + pass.bound.size() + pass.values.size());
    for (const BuiltinValue& builtin : builtin_values) names.push_back(builtin.name);
    for (const PlannedValue& bound : pass.bound) names.emplace_back(bound.member);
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
        if (pass.spec.foreign && !member.read) continue;
        if (const std::optional<PlannedValue> bound = find_bound(member.name, pass)) {
            put_checked(member, first_value(*bound, member), pass.spec, bytes_);
            if (changes_each_frame(bound->meaning)) per_frame_.push_back({&member, bound->meaning, bound->modulus});
        } else if (const auto value = pass.values.find(member.name); value != pass.values.end()) {
            put_checked(member, value->second, pass.spec, bytes_);
        } else {
            warnings.push_back(unfilled_warning(member, pass));
        }
    }
}

void BlockValues::write(const FrameValues& frame, std::span<std::byte> destination) const {
    std::ranges::copy(bytes_, destination.begin());
    for (const auto& [member, meaning, modulus] : per_frame_)
        put(*member, numbers_of(meaning, modulus, frame), destination);
}

std::map<std::uint32_t, std::uint32_t> size_words(const shader::Block& block, const PlannedPass& pass) {
    std::map<std::uint32_t, std::uint32_t> words;
    std::vector<std::byte> bytes(block.bytes);
    for (const shader::Member& member : block.members) {
        const std::optional<PlannedValue> bound = member.read ? find_bound(member.name, pass) : std::nullopt;
        if (!bound || (bound->meaning != Meaning::size && bound->meaning != Meaning::target_size)) continue;
        put_checked(member, first_value(*bound, member), pass.spec, bytes);
        for (std::uint32_t component = 0; component < member.components(); ++component) {
            const std::uint32_t offset = member.offset_of(component);
            std::memcpy(&words[offset], &bytes[offset], sizeof(std::uint32_t));
        }
    }
    return words;
}

PassValues fill_blocks(const shader::Shader& shader, const PlannedPass& pass, std::vector<std::string>& warnings) {
    PassValues values;
    if (shader.push_constants) values.push_constants.emplace(*shader.push_constants, pass, warnings);
    for (const shader::Block& block : shader.uniform_blocks) values.uniform_blocks.emplace_back(block, pass, warnings);
    return values;
}

}  // namespace frameloom::steps
