#include "loaders/cube/table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom::cube {
namespace {

constexpr auto keywords = std::to_array<std::string_view>({"TITLE", "LUT_1D_SIZE", "LUT_3D_SIZE", "DOMAIN_MIN",
                                                           "DOMAIN_MAX", "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE",
                                                           "LUT_IN_VIDEO_RANGE", "LUT_OUT_VIDEO_RANGE"});

// Enough to recognize a word by, in a message.
constexpr std::size_t longest_quote = 40;

std::string_view take_word(std::string_view& line) {
    const auto is_space = [](char letter) { return letter == ' ' || letter == '\t'; };
    const std::string_view::iterator first = std::ranges::find_if_not(line, is_space);
    const std::string_view::iterator last = std::find_if(first, line.end(), is_space);
    const std::string_view word(first, last);
    line = {last, line.end()};
    return word;
}

class Parser {
public:
    explicit Parser(const std::string& file) : place_{.file = file} {}

    Lut read(std::string_view text) {
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            ++place_.line;
            read_line(line.substr(0, line.find('#')));
        }
        if (wanted() == 0) refuse("the file has no LUT_3D_SIZE or LUT_1D_SIZE, so it is no LUT");
        if (count() < wanted()) refuse("the table ends after ", count(), " of its ", wanted(), " entries");
        return std::move(lut_);
    }

private:
    template <class... Parts>
    [[noreturn]] void fail(ErrorCode code, const Parts&... parts) const {
        throw Error(code, concat(place_.file, ":", std::max(place_.line, 1U), ": ", parts...), place_);
    }
    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(ErrorCode::invalid_chain, parts...);
    }

    [[nodiscard]] std::size_t count() const { return lut_.curves.entries.size() + lut_.cube.entries.size(); }
    [[nodiscard]] std::size_t wanted() const {
        return lut_.curves.size + std::size_t{lut_.cube.size} * lut_.cube.size * lut_.cube.size;
    }

    void read_line(std::string_view line) {
        std::string_view rest = line;
        const std::string_view word = take_word(rest);
        if (word.empty()) return;
        if (word.front() >= 'A' && word.front() <= 'Z') return read_keyword(word, rest);
        if (count() == 0) end_header();
        if (count() == wanted()) refuse("the table has more than the ", wanted(), " entries that its size calls for");
        const auto [red, green, blue] = numbers<3>(line);
        Table& table = lut_.curves.entries.size() < lut_.curves.size ? lut_.curves : lut_.cube;
        table.entries.push_back({static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue), 1});
    }

    template <std::size_t Count>
    [[nodiscard]] std::array<double, Count> numbers(std::string_view line) const {
        std::array<double, Count> values{};
        for (double& value : values) {
            const std::string_view word = take_word(line);
            if (word.empty()) refuse("the line needs ", Count, Count == 1 ? " number" : " numbers");
            const std::optional<double> number = parse_decimal(word.substr(word.starts_with('+') ? 1 : 0));
            if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
                refuse("'", word.substr(0, longest_quote), "' is not a number",
                       word.find(',') == std::string_view::npos ? "" : "; write points, and spaces between numbers");
            }
            value = *number;
        }
        if (!take_word(line).empty()) refuse("the line has more than ", Count, Count == 1 ? " number" : " numbers");
        return values;
    }

    void read_size(Table& table, std::string_view text, std::uint32_t most) const {
        const double size = numbers<1>(text)[0];
        if (size > most) fail(ErrorCode::limit_exceeded, "the table's size is past the limit of ", most);
        if (size < 2 || size != std::floor(size)) refuse("a table's size is a whole number from 2 to ", most);
        table.size = static_cast<std::uint32_t>(size);
    }

    void read_range(Table& table, std::string_view text) const {
        const auto [least, most] = numbers<2>(text);
        table.least.fill(least);
        table.most.fill(most);
    }

    void read_keyword(std::string_view word, std::string_view rest) {
        if (std::ranges::find(keywords, word) == keywords.end()) {
            refuse("'", word.substr(0, longest_quote), "' is no keyword of a LUT", did_you_mean(word, keywords));
        }
        if (count() > 0) refuse(word, " must come before the table");
        if (!seen_.insert(word).second) refuse(word, " is given twice");
        if (word == "LUT_1D_SIZE") read_size(lut_.curves, rest, max_curve_size);
        if (word == "LUT_3D_SIZE") read_size(lut_.cube, rest, max_cube_size);
        if (word == "LUT_1D_INPUT_RANGE") read_range(lut_.curves, rest);
        if (word == "LUT_3D_INPUT_RANGE") read_range(lut_.cube, rest);
        if (word == "DOMAIN_MIN") domain_least_ = numbers<3>(rest);
        if (word == "DOMAIN_MAX") domain_most_ = numbers<3>(rest);
        lut_.takes_video_range |= word == "LUT_IN_VIDEO_RANGE";
        lut_.gives_video_range |= word == "LUT_OUT_VIDEO_RANGE";
    }

    // The domain is that of the picture, and so of the table that it meets first.
    void end_header() {
        if (wanted() == 0) refuse("the table needs a LUT_3D_SIZE or a LUT_1D_SIZE before it");
        Table& first = lut_.curves.size > 0 ? lut_.curves : lut_.cube;
        first.least = domain_least_.value_or(first.least);
        first.most = domain_most_.value_or(first.most);
        for (const Table* table : {&lut_.curves, &lut_.cube}) {
            for (std::size_t channel = 0; channel < 3; ++channel) {
                if (table->most[channel] - table->least[channel] < 1e-30)
                    refuse("the table's domain must end above its start");
            }
        }
    }

    Location place_;
    Lut lut_;
    std::set<std::string_view> seen_;
    std::optional<std::array<double, 3>> domain_least_;
    std::optional<std::array<double, 3>> domain_most_;
};

}  // namespace

Lut parse(std::string_view bytes, const std::string& file) {
    return Parser(file).read(clean_text(bytes, file));
}

}  // namespace frameloom::cube
