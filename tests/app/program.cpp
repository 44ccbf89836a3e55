#include "app/program.hpp"

#include <cstdlib>
#include <fstream>
#include <map>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/files.hpp"

namespace frameloom::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view shell_prelude =
    "set -eo pipefail; export PATH='" PROGRAM_FOLDER "':$PATH XDG_CACHE_HOME='" CACHE_FOLDER R"('
exec </dev/null >../out 2>../err
ffmpeg() { command ffmpeg -v error -nostdin -y "$@"; }
ffmpeg_has() { [[ $(command ffmpeg -v quiet -h "$1") == *"$2"* ]]; }
ffprobe() { command ffprobe -v error "$@"; }
)";

std::map<fs::path, std::string> contents_of(const fs::path& folder) {
    std::map<fs::path, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        contents[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    }
    return contents;
}

// From version 7 on, ffmpeg writes the tags that its input has, so the output's options are given for the input too.
std::string repeated(const std::string& output, std::initializer_list<std::string_view> tags) {
    std::string options;
    for (const std::string_view tag : tags) {
        const std::size_t at = output.find(tag);
        if (at != std::string::npos) options += " " + output.substr(at, output.find(' ', at + tag.size()) - at);
    }
    return options;
}

}  // namespace

ProgramTest::ProgramTest() {
    std::string name = (fs::temp_directory_path() / "frameloom-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder = fs::path(name) / "work";
    fs::create_directory(folder);
    const std::string copy = pass_text("copy", "color = texture(sourceTex, uv);");
    write("linear.toml", copy);
    write("stored.toml", "color = 'stored'\n" + copy);
}

ProgramTest::~ProgramTest() {
    fs::remove_all(folder.parent_path());
}

Outcome ProgramTest::shell(const std::string& command) {
    const std::string script = concat(shell_prelude, command);
    const pid_t child = fork();
    if (child == 0) {
        if (chdir(folder.c_str()) == 0) execlp("bash", "bash", "-c", script.c_str(), nullptr);
        _exit(127);
    }
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err"), usage.ru_maxrss};
}

std::string ProgramTest::output_of(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
}

void ProgramTest::expect_refusal(const std::string& command, std::initializer_list<std::string_view> words,
                                 int status) {
    const auto before = contents_of(folder);
    const Outcome outcome = shell(command);
    SCOPED_TRACE(command + "\n" + outcome.err);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    for (const std::string_view word : words) EXPECT_NE(outcome.err.find(word), std::string::npos) << word;
    EXPECT_TRUE(contents_of(folder) == before) << "files were changed or left behind";
}

void ProgramTest::write(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
}

std::string ProgramTest::read(const std::string& name) const {
    return read_file(folder / name);
}

std::string ProgramTest::pass_text(const std::string& name, const std::string& body, const std::string& keys) {
    const auto if_used = [&](std::string_view word, const char* declaration) {
        return body.find(word) == std::string::npos ? "" : declaration;
    };
    return concat("[[pass]]\nname = '", name, "'\n", keys, R"(
glsl = '''
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D sourceTex;
layout(push_constant) uniform Values { int flFrame; float flTime; float flFarDepth;)",
                  if_used("reprojection", " mat4 reprojection;"), " };\n",
                  if_used("other", "layout(binding = 1) uniform sampler2D other;\n"), "void main() { ", body,
                  " }\n'''\n");
}

void ProgramTest::write_chain(const std::string& stem, const std::string& body, const std::string& pass_keys,
                              const std::string& file_keys) const {
    write(stem + ".toml", concat(file_keys, "\n", pass_text(stem, body, pass_keys)));
}

// Options that say that raw samples are already what the output is tagged as. Otherwise FFmpeg converts the matrix and
// the range from version 7 on, and premultiplies for EXR from 8.1 on.
std::string ProgramTest::tags_of(const std::string& output) {
    std::string options = repeated(
        output, {"-colorspace ", "-color_range ", "-color_primaries ", "-color_trc ", "-chroma_sample_location "});
    if (output.find(".exr") != std::string::npos) {
        options += " $(ffmpeg_has filter=setparams alpha_mode && echo -alpha_mode premultiplied)";
    }
    return options;
}

std::string ProgramTest::probe(const std::string& file, const std::string& entries, const std::string& stream) {
    return output_of(concat("ffprobe -select_streams ", stream, " -show_entries ", entries, " -of default=nw=1:nk=1 ",
                            file, " | xargs printf '%s '"));
}

void ProgramTest::make_video(int frames, const std::string& output, const std::string& size) {
    output_of(concat("ffmpeg -f lavfi", repeated(output, {"-color_primaries ", "-color_trc "}),
                     " -i testsrc=r=25:s=", size, ",trim=end_frame=", frames, " ", output));
}

}  // namespace frameloom::test
