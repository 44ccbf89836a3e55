#include <map>
#include <regex>
#include <sstream>

#include <nlohmann/json.hpp>

#include "app/program.hpp"

// Whatever an input holds is in the output, or converted, or named in a note.

namespace frameloom::test {
namespace {

// One thing that ffprobe says of a file. A note that excuses its loss has both `owner` and `word` in it.
struct Fact {
    std::string value;
    std::string owner;
    std::string word;
};

using Facts = std::map<std::string, Fact>;

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

void add_tag_facts(const nlohmann::json& holder, const std::string& place, const std::string& owner, Facts& facts) {
    static const std::regex of_the_writer(
        "encoder|software|duration|handler_name|vendor_id|.*brands?|minor_version|.*-eng");
    const nlohmann::json tags = holder.value("tags", nlohmann::json::object());
    for (const auto& [spelled, value] : tags.items()) {
        const std::string key = spelled == "name" ? "title" : lower_case(spelled);
        if (std::regex_match(key, of_the_writer) || value == "und") continue;
        // A container keeps these two wherever it likes.
        const bool moves = key == "timecode" || key == "creation_time";
        facts.try_emplace(concat(moves ? "" : place, " ", key), Fact{value, owner, key});
    }
}

void add_stream_facts(const nlohmann::json& stream, const std::string& place, bool has_rival, Facts& facts) {
    const std::string owner = concat("stream ", stream["index"].get<int>());
    facts[place] = {"there", owner, ""};
    facts[place + " codec"] = {place == "video0" ? "" : stream.value("codec_name", ""), owner,
                               stream.value("codec_name", "")};
    if (!place.starts_with("cover")) add_tag_facts(stream, place, owner, facts);
    for (const auto& [name, is_set] : stream["disposition"].items()) {
        if (is_set == 1 && (name != "default" || has_rival)) facts[concat(place, " is ", name)] = {"set", owner, name};
    }
    for (const auto& [key, word] :
         {std::pair("display_aspect_ratio", "aspect"), {"channels", "channels"}, {"sample_rate", "hz"}}) {
        if (stream.contains(key) && !place.starts_with("cover"))
            facts[concat(place, " ", key)] = {stream[key].dump(), owner, word};
    }
    const std::string order = stream.value("field_order", "progressive");
    if (order != "progressive") facts[place + " first field"] = {order.substr(0, 1), owner, "field order"};
    for (nlohmann::json entry : stream.value("side_data_list", nlohmann::json::array())) {
        const std::string type = entry["side_data_type"];
        const bool says_nothing = type == "CPB properties" || entry.value("service_type", -1) == 0;
        if (!says_nothing) facts[concat(place, " ", type)] = {"there", owner, lower_case(type)};
    }
}

Facts facts_in(const nlohmann::json& file) {
    Facts facts;
    std::map<std::string, int> counts;
    for (const auto& stream : file["streams"]) {
        const std::string kind = stream["disposition"]["attached_pic"] == 1 ? "cover" : stream["codec_type"];
        // QuickTime's chapters and timecode are data streams, and are compared as what they mean.
        if (kind != "data") add_stream_facts(stream, concat(kind, counts[kind]++), kind == "audio", facts);
    }
    add_tag_facts(file["format"], "file", "the file", facts);
    int number = 0;
    for (const auto& chapter : file["chapters"]) {
        const long start = std::lround(100 * std::stod(chapter["start_time"].get<std::string>()));
        facts[concat("chapter", number++)] = {concat(start, chapter["tags"].begin()->dump()), "the file", "chapters"};
    }
    return facts;
}

bool is_excused(const Fact& fact, const std::string& notes) {
    std::istringstream lines(lower_case(notes));
    for (std::string line; std::getline(lines, line);) {
        const bool is_whole_stream = line.find("left out the") != std::string::npos && fact.owner != "the file";
        if (line.find(fact.owner) != std::string::npos &&
            (is_whole_stream || line.find(fact.word) != std::string::npos))
            return true;
    }
    return false;
}

class VideoContents : public ProgramTest {
protected:
    Facts facts_of(const std::string& file) {
        return facts_in(
            nlohmann::json::parse(output_of("ffprobe -of json -show_format -show_streams -show_chapters " + file)));
    }

    // Returns the notes.
    std::string expect_rule(const std::string& input, const std::string& output, const std::string& options = "") {
        const Outcome outcome =
            shell(concat("frameloom run stored.toml -i ", input, " -o ", options.empty() ? output : options));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        if (!known_.contains(input)) known_[input] = facts_of(input);
        const Facts kept = facts_of(output);
        for (const auto& [name, fact] : known_[input]) {
            const auto found = kept.find(name);
            if (found != kept.end() && found->second.value == fact.value) continue;
            EXPECT_TRUE(is_excused(fact, outcome.err))
                << input << " to " << output << ": " << name << " was " << fact.value << " and is "
                << (found == kept.end() ? "gone" : found->second.value) << "\n"
                << outcome.err;
        }
        return outcome.err;
    }

    // Makes rich.mkv, and from it whatever each of the other containers will hold.
    void make_rich_files() {
        write("in.srt", "1\n00:00:00,040 --> 00:00:00,120\nhello\n\n");
        write("font.ttf", "not much of a font");
        write("tags",
              ";FFMETADATA1\ntitle=Show\nartist=Somebody\nlocation=+48.8500+002.2500/"
              "\ncreation_time=2020-01-02T03:04:05.000000Z\n"
              "[CHAPTER]\nTIMEBASE=1/100\nSTART=0\nEND=20\ntitle=One\n[CHAPTER]\nTIMEBASE=1/"
              "100\nSTART=20\nEND=40\ntitle=Two\n");
        make_video(1, "cover.png", "16x16");
        make_video(10,
                   "-f lavfi -i sine=d=0.4:r=48000 -i in.srt -i tags -map 0 -map 1 -map 1 -map 2 -map_metadata 3 "
                   "-vf setsar=4/3,setfield=tff -flags +ildct -pix_fmt yuv420p -c:a ac3 -ac:a:1 6 "
                   "-metadata:s:v language=jpn -metadata:s:v timecode=01:02:03:04 -metadata:s:a:0 language=jpn "
                   "-metadata:s:a:1 language=fre -metadata:s:a:1 title=Commentary -metadata:s:s language=eng "
                   "-disposition:a:0 0 -disposition:a:1 default+comment -disposition:s forced "
                   "-attach font.ttf -metadata:s:t:0 mimetype=font/ttf -attach cover.png -metadata:s:t:1 "
                   "mimetype=image/png rich.mkv",
                   "48x32");
        output_of(
            "ffmpeg -i rich.mkv -map 0:v -map 0:a -map 0:s -c copy -c:s mov_text rich.mp4 -map 0:V -map 0:a -map 0:s "
            "-c copy -c:s mov_text rich.mov "
            "-map 0:V -map 0:a -c copy rich.ts -map 0:V -map 0:a -c copy rich.nut -map 0:V -map 0:a -c:a copy -c:v "
            "mpeg4 rich.avi "
            "-map 0:V -map 0:a -map 0:s -ac 2 rich.webm");
    }

private:
    std::map<std::string, Facts> known_;
};

TEST_F(VideoContents, EachContainerKeepsAllThatItHeld) {
    make_rich_files();
    EXPECT_GT(facts_of("rich.mkv").size(), 35U);
    for (const std::string kind : {"mkv", "mp4", "mov", "ts", "webm"}) {
        EXPECT_EQ(expect_rule("rich." + kind, "out." + kind), "") << kind;
    }
    for (const std::string kind : {"nut", "avi"}) expect_rule("rich." + kind, "out." + kind);
}

TEST_F(VideoContents, WhatAnotherContainerCannotHoldIsConvertedOrNamed) {
    make_rich_files();
    for (const std::string kind : {"mp4", "mov", "ts", "webm", "nut", "avi", "y4m", "gif"})
        expect_rule("rich.mkv", "out." + kind);
    for (const std::string kind : {"mp4", "ts"}) expect_rule("rich." + kind, "out.mkv");
    EXPECT_EQ(expect_rule("rich.mkv", "piped.mkv", "- --container mkv > piped.mkv"), "");
    const std::string text = output_of("ffmpeg -i out.mp4 -map 0:s -f srt - -map 0:v:1 -c copy kept.png");
    EXPECT_NE(text.find("hello"), std::string::npos);
    EXPECT_TRUE(read("kept.png") == read("cover.png"));
}

TEST_F(VideoContents, HdrValuesGoFromTheBitstreamIntoTheContainerAndTheNewBitstream) {
    make_video(12,  // FFmpeg cannot tell what a stream of a few packets is.
               "-c:v libx265 -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc "
               "-x265-params "
               "'log-level=none:max-cll=1000,400:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)"
               "L(10000000,50)' in.ts",
               "64x64");
    const auto values_in = [&](const std::string& file, const std::string& holder) {
        return output_of(concat("ffprobe -show_", holder, " -read_intervals %+#1 ", file,
                                " | awk -F '[=/]' '/^(red_x|max_luminance)=/ { printf \"%.4g \", $2 / $3 } "
                                "/^max_content/ { printf \"%s \", $2 }'"));
    };
    output_of(
        "for out in out.mkv out.mp4 'out.ts --codec libx265'; do frameloom run stored.toml -i in.ts -o $out; done");
    for (const std::string file : {"out.mkv", "out.mp4"}) {
        const std::string values = values_in(file, "streams");
        for (const char* part : {"0.68 1000 ", "1000 "})
            EXPECT_NE(values.find(part), std::string::npos) << file << values;
        EXPECT_EQ(values.size(), 15U) << file << values;
    }
    EXPECT_EQ(values_in("out.ts", "frames"), "0.68 1000 1000 ");
}

TEST_F(VideoContents, ARangeCutsSubtitlesAndChaptersAndMovesTheTimecode) {
    write("in.srt",
          "1\n00:00:00,000 --> 00:00:00,100\ngone\n\n2\n00:00:00,100 --> 00:00:00,300\nfirst\n\n3\n00:00:00,500 --> "
          "00:00:05,000\nlast\n\n");
    write("tags",
          ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=1\nEND=4\n"
          "[CHAPTER]\nTIMEBASE=1/10\nSTART=4\nEND=9\n[CHAPTER]\nTIMEBASE=1/10\nSTART=9\nEND=10\n");
    make_video(25, "-i in.srt -i tags -c:s srt -metadata:s:v timecode=01:00:00:23 -pix_fmt yuv420p in.mkv");
    output_of("frameloom run stored.toml -i in.mkv --start 5 --frames 10 -o out.mkv");
    EXPECT_EQ(output_of("ffmpeg -i out.mkv -f srt -"),
              "1\n00:00:00,000 --> 00:00:00,100\nfirst\n\n2\n00:00:00,300 --> 00:00:00,400\nlast\n\n");
    EXPECT_EQ(probe("out.mkv", "chapter=start_time,end_time:stream_tags=timecode:format=duration"),
              "01:00:01:03 0.000000 0.200000 0.200000 0.400000 0.400000 ");
}

TEST_F(VideoContents, PixelsThatAreNotSquareKeepTheShownShapeAndFieldsAreNotScaledInSilence) {
    make_video(2, "-vf setsar=32/27,setfield=bff -flags +ildct -c:v mpeg2video in.mkv", "72x48");
    const auto shape_at = [&](const std::string& size) {
        const Outcome outcome = shell("frameloom run stored.toml -i in.mkv -o out.mkv --output-size " + size);
        const bool warns = outcome.err.find("warning: the input is interlaced") != std::string::npos;
        return probe("out.mkv", "stream=sample_aspect_ratio,field_order").substr(0, 5) + (warns ? " warned" : "");
    };
    EXPECT_EQ(shape_at("64x48"), "4:3 b");
    EXPECT_EQ(shape_at("172x96"), "1:1 p warned");  // 16:9 is 170.7 wide.
}

TEST_F(VideoContents, AlphaPassesThroughWebMOrIsSaidToBeLeftOut) {
    Bytes pixels(16 * 16 * 4, 200);
    for (std::size_t at = 3; at < pixels.size(); at += 4) pixels[at] = at < pixels.size() / 2 ? 0 : 255;
    encode(pixels, "rgba", "16x16", "-c:v libvpx-vp9 -pix_fmt yuva420p -lossless 1 in.webm");
    output_of("frameloom run stored.toml -i in.webm -o out.webm");
    const std::string kept = output_of("ffmpeg -c:v libvpx-vp9 -i out.webm -f rawvideo -pix_fmt rgba -");
    EXPECT_LE(largest_difference(Bytes(kept.begin(), kept.end()), pixels), 4);
    EXPECT_EQ(shell("frameloom run stored.toml -i in.webm -o out.mp4").err,
              "frameloom: note: left out the alpha, which h264 as yuv420p cannot hold\n");
}

}  // namespace
}  // namespace frameloom::test
