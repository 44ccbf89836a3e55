#include "cli/command_line.hpp"

#include <functional>
#include <set>
#include <stdexcept>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "frameloom/core/text.hpp"

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/option_values.hpp"
#include "cli/video_options.hpp"
#include "media/color/image_color.hpp"

namespace frameloom::app {
namespace {

enum ExitStatus : int { done = 0, failed = 1, wrong_usage = 2 };

// Adds options to a subcommand, under one heading of its help.
class OptionGroup {
public:
    OptionGroup(CLI::App& command, std::string heading) : command_(command), heading_(std::move(heading)) {}

    void flag(const std::string& name, bool& target, const std::string& help) const {
        command_.add_flag(name, target, help)->group(heading_);
    }

    CLI::Option* text(const std::string& name, const std::string& form, std::string& target,
                      const std::string& help) const {
        const auto not_empty = [](const std::string& value) {
            return value.empty() ? throw std::invalid_argument("a name") : value;
        };
        return value(name, form, target, not_empty, help);
    }

    // An option that may be repeated.
    void texts(const std::string& name, const std::string& form, std::string& first, std::vector<std::string>& further,
               const std::string& help) const {
        each(name, form, help, [&first, &further](const std::string& value) {
            if (value.empty()) throw std::invalid_argument("a name");
            (first.empty() ? first : further.emplace_back()) = value;
        })->take_all();
    }

    template <class Target, class Parse>
    CLI::Option* value(const std::string& name, const std::string& form, Target& target, Parse parse,
                       const std::string& help) const {
        return each(name, form, help, [&target, parse](const std::string& text) { target = parse(text); });
    }

    void assignments(const std::string& name, const std::string& form, std::vector<Assignment>& target,
                     const std::string& help) const {
        each(name, form, help, [&target](const std::string& text) {
            target.push_back(parse_assignment(text));
        })->take_all();
    }

    template <class Target>
    void choice(const std::string& name, Target& target, const std::vector<std::pair<std::string, Target>>& choices,
                const std::string& help) const {
        std::string form;
        for (const auto& known : choices) form += fmt::format("{}{}", form.empty() ? "" : "|", known.first);
        const auto pick = [choices, form](const std::string& text) {
            for (const auto& known : choices) {
                if (known.first == text) return known.second;
            }
            throw std::invalid_argument("one of " + form);
        };
        value(name, form, target, pick, help);
    }

private:
    CLI::Option* each(const std::string& name, const std::string& form, const std::string& help,
                      const std::function<void(const std::string&)>& take) const {
        const auto take_all = [name, take](const CLI::results_t& texts) {
            for (const std::string& text : texts) {
                try {
                    take(text);
                } catch (const std::invalid_argument& expected) {
                    throw CLI::ValidationError(fmt::format("{} takes {}, not '{}'", name, expected.what(), text));
                }
            }
            return true;
        };
        return command_.add_option(name, CLI::callback_t(take_all), help)->type_name(form)->group(heading_);
    }

    CLI::App& command_;
    std::string heading_;
};

constexpr const char* color_form = "srgb|bt709|bt1886|display-p3|bt2020|pq|hlg|linear|FILE.icc";

void add_chain_options(CLI::App& command, ChainOptions& options) {
    command
        .add_option("CHAIN", options.chains,
                    "An effect, or a file: .toml .cube .glsl .hook .slangp .slang .fs .frag .json")
        ->type_name("")
        ->required();
    const OptionGroup add(command, "Chain");
    add.assignments("--set", "NAME=VALUE", options.settings,
                    "A parameter, also as OWNER.NAME; VALUE@TIME is a key frame");
    add.assignments("--texture", "NAME=FILE", options.textures,
                    "A still, a sequence or a video for @NAME, or a shader's image");
    add.value("--output-size", "WxH", options.output_size, parse_size_request,
              "Scale the result; also 2x, 150%, 1920x or x1080");
}

void add_input_options(CLI::App& command, InputOptions& options) {
    const OptionGroup add(command, "Input");
    add.texts("-i,--input", "FILE", options.file, options.further_files,
              "An image, a sequence (in%04d.png), a video, a folder, or - for a pipe");
    add.text("--layer", "NAME", options.layer, "A layer or a channel of an EXR; --motion and --depth take FILE:NAME");
    add.value("--input-color", color_form, options.color, parse_color,
              "What its values mean, in the place of its tags");
    add.value("--size", "WxH", options.size, parse_size, "The size of an all-zero input, instead of a file");
    add.value("--fps", "R", options.frame_rate, parse_frame_rate, "The frame rate where the input has none (30)");
    add.value("--raw-input", "WxH:FORMAT", options.raw, parse_raw_input,
              "The input is bare frames, as in 640x480:rgb24");
    add.choice("--on-damage", options.on_damage, {{"stop", OnDamage::stop}, {"continue", OnDamage::conceal}},
               "What to do where a video is damaged (stop)");
    add.text("--motion", "FILE", options.motion, "A sequence for @motion: current UV minus previous UV");
    add.flag("--motion-in-pixels", options.motion_in_pixels, "The motion files are in pixels, not in UV");
    add.value("--motion-scale", "X[,Y]", options.motion_scale, parse_factors, "Multiply the motion by this");
    add.text("--depth", "FILE", options.depth, "A sequence for @depth");
    add.flag("--reversed-depth", options.reversed_depth, "The far plane is at depth 0");
    add.text("--camera", "FILE", options.camera, "A JSON list of column-major view-projection matrices");
}

void check_input_options(const InputOptions& options) {
    if (options.file.empty() && !options.size)
        throw CLI::ValidationError("give an input with -i, or a size with --size");
    if (options.raw && options.size) throw CLI::ValidationError("--raw-input describes the file that -i names");
    if (!options.file.empty() && options.size) {
        throw CLI::ValidationError("--size is for when there is no input file; --output-size scales the result");
    }
}

void add_gpu_options(CLI::App& command, GpuOptions& options) {
    const OptionGroup add(command, "GPU");
    add.text("--device", "DEVICE", options.device, "An index from 'frameloom devices', or part of a name");
    add.choice("--stage", options.stage, {{"auto", {}}, {"fragment", Stage::fragment}, {"compute", Stage::compute}},
               "Whether fragment shaders run as draws or as dispatches");
    add.choice("--memory", options.memory,
               {{"heap", MemoryMode::heap}, {"slots", MemoryMode::slots}, {"unshared", MemoryMode::unshared}},
               "How targets share memory");
    add.choice("--matrix-cores", options.matrix_cores,
               {{"auto", MatrixCores::automatic}, {"on", MatrixCores::on}, {"off", MatrixCores::off}},
               "For layers of neural networks; auto takes them where faster");
    add.flag("--no-fuse", options.no_fuse, "Give every pass a dispatch of its own");
    add.flag("--no-cache", options.no_cache, "Neither read nor write the cache of compiled shaders");
    add.flag("--validate", options.validate, "Run under Vulkan validation, and fail on any finding");
}

void add_output_options(CLI::App& command, OutputOptions& options) {
    const OptionGroup add(command, "Output");
    add.text("-o,--output", "FILE", options.file, "An image, a sequence (out%04d.png), a video, or - for a pipe")
        ->required();
    add.flag("--skip-existing", options.skips_existing, "Leave out inputs whose output, out/{name}.png, exists");
    add.flag("--keep-numbers", options.keeps_numbers, "Number a sequence as the input sequence is, not from 0");
    using enum SampleDepth;
    add.choice("--bit-depth", options.depth, {{"8", eight}, {"16", sixteen}, {"half", half}, {"float", full_float}},
               "Of an image (16 for a deep input; float for EXR)");
    add.value("--output-color", color_form, options.color, parse_color,
              "Converts to this (as the input, if the file can hold it)");
    add.text("--compression", "NAME", options.compression, "Of EXR (zips) or TIFF (packbits), such as piz or lzw");
}

void add_encoder_options(CLI::App& command, EncoderOptions& options) {
    const OptionGroup add(command, "Encoding");
    add.text("--codec", "NAME", options.codec, "An FFmpeg video encoder, such as libx265 or ffv1");
    add.text("--pixel-format", "NAME", options.pixel_format, "Of a video, such as yuv444p or yuv420p10");
    add.value("--quality", "Q", options.quality, parse_quality, "The codec's CRF or quantizer; lower is better");
    add.value("--bitrate", "R", options.bit_rate, parse_bit_rate, "Of a video, in bits a second, as in 2.5M");
    add.assignments("--encoder-option", "KEY=VALUE", options.settings, "For the video encoder, as in preset=slow");
    std::vector<std::pair<std::string, std::string>> containers;
    for (const char* name : {"y4m", "nut", "mkv", "raw", "ts", "webm", "mp4", "gif"})
        containers.emplace_back(name, name);
    add.choice("--container", options.container, containers, "What to write, whatever the name says (y4m for -)");
    add.choice("--dither", options.dither, {{"auto", Dither::automatic}, {"on", Dither::on}, {"off", Dither::off}},
               "auto dithers an output that has fewer bits than the input");
}

void check_pipe_options(RunOptions& options) {
    EncoderOptions& encoder = options.output.encoder;
    if (options.lockstep && !options.input.raw) throw CLI::ValidationError("--lockstep needs --raw-input");
    if (options.input.raw && options.output.file == "-" && encoder.container.empty()) encoder.container = "raw";
    if (options.input.raw && encoder.is_raw() && encoder.pixel_format.empty())
        encoder.pixel_format = options.input.raw->pixel_format;
    if (options.lockstep && !encoder.is_raw()) throw CLI::ValidationError("--lockstep needs --container raw");
}

void add_range_options(CLI::App& command, RangeOptions& options) {
    const OptionGroup add(command, "Range");
    add.value("--start", "N/TIME", options.start, parse_position, "The first frame, from 0, or a time: 90s, 1:30");
    CLI::Option* end = add.value("--end", "N/TIME", options.end, parse_position, "The first frame to leave out");
    add.value("--frames", "N", options.count, parse_frame_count, "How many frames (one, or a whole video)")
        ->excludes(end);
    add.value("--warmup", "N", options.warmup, parse_frame_number, "Frames to run unwritten before the first");
    add.value("--part", "K/N", options.part, parse_part, "Make only the K-th of N shares, for 'frameloom join'");
}

// An option that is added later counts as one of them unless it is listed here, which is the safe way round.
std::vector<Assignment> deciding_options(const CLI::App& command) {
    const std::set<std::string> others{"CHAIN",    "--input",     "--output",        "--part", "--resume",
                                       "--warmup", "--on-damage", "--skip-existing", "GPU",    "Looking inside"};
    std::vector<Assignment> deciding;
    for (const CLI::Option* option : command.get_options()) {
        if (others.contains(option->get_name()) || others.contains(option->get_group())) continue;
        for (const std::string& value : option->results()) deciding.push_back({option->get_name(), value});
    }
    return deciding;
}

void add_run(CLI::App& program, RunOptions& options) {
    CLI::App& command = *program.add_subcommand("run", "Run chains on a still, a sequence or a video");
    add_chain_options(command, options.chain);
    add_input_options(command, options.input);
    add_output_options(command, options.output);
    add_encoder_options(command, options.output.encoder);
    OptionGroup(command, "Encoding")
        .flag("--lockstep", options.lockstep, "Write each raw frame before reading the next");
    add_range_options(command, options.frames);
    OptionGroup(command, "Range").flag("--resume", options.resume, "Go on where the same command was stopped");
    add_gpu_options(command, options.gpu);
    const OptionGroup add(command, "Looking inside");
    add.flag("--timings", options.timings, "Print each pass's GPU time and stage");
    add.text("--stats", "FILE", options.stats_file, "Write target memory, stages and times as JSON");
    add.assignments("--dump", "PASS=FILE", options.probes.dumps,
                    "Write a pass or an @resource as an image, or as .bin");
    add.text("--dump-all", "DIR", options.probes.dump_folder, "Write every pass's output, and a contact sheet");
    add.flag("--find-nan", options.probes.find_nan, "Stop at the first NaN or infinity, and say where it is");
    command.callback([&options, &command] {
        options.deciding_options = deciding_options(command);
        check_input_options(options.input);
        check_pipe_options(options);
        run_command(options);
    });
}

void add_join(CLI::App& program, JoinOptions& options) {
    CLI::App& command = *program.add_subcommand("join", "Make one video of the parts that 'run --part' has made");
    command.add_option("PART", options.parts, "Every part, in any order")->type_name("")->required();
    const OptionGroup add(command, "Files");
    add.text("-i,--input", "FILE", options.input, "The parts' input, for its timestamps, sound and chapters");
    add.text("-o,--output", "FILE", options.output, "The whole video")->required();
    command.callback([&options] { join_command(options); });
}

void add_view(CLI::App& program, ViewOptions& options) {
    CLI::App& command = *program.add_subcommand("view", "Run chains in a window, and reload them as they are edited");
    add_chain_options(command, options.chain);
    add_input_options(command, options.input);
    add_gpu_options(command, options.gpu);
    const OptionGroup add(command, "Playback");
    add.value("--start", "N/TIME", options.start, parse_position, "The first frame, from 0, or a time: 90s, 1:30");
    add.flag("--paused", options.paused, "Stay at the first frame until told to play");
    command.callback([&options] {
        check_input_options(options.input);
        if (!options.input.further_files.empty()) throw CLI::ValidationError("the viewer takes one input");
#ifdef FRAMELOOM_WINDOW
        view_command(options);
#else
        throw Error(ErrorCode::unsupported,
                    "this build has no viewer; use 'frameloom run', or build with FRAMELOOM_WINDOW");
#endif
    });
}

CLI::Option* add_plan_options(CLI::App& command, PlanOptions& options) {
    add_chain_options(command, options.chain);
    const OptionGroup add(command, "Input");
    add.value("--format", "F", options.format, parse_format, "The input's format (that of an 8-bit file)");
    return add.value("--size", "WxH", options.size, parse_size, "The input's size");
}

void add_plan(CLI::App& program, PlanOptions& options) {
    using enum ReportForm;
    CLI::App& command = *program.add_subcommand("plan", "Show sizes, formats and memory; needs no GPU");
    add_plan_options(command, options)->required();
    OptionGroup(command, "Output")
        .choice("--as", options.form, {{"text", text}, {"json", json}, {"dot", dot}, {"html", html}},
                "The report's form");
    command.callback([&options] { plan_command(options); });
}

void add_check(CLI::App& program, PlanOptions& options) {
    CLI::App& command = *program.add_subcommand("check", "Compile every shader and warn of mistakes; needs no GPU");
    add_plan_options(command, options);
    command.callback([&options] { check_command(options); });
}

// CLI11 would say only that a subcommand is required.
std::string usage_problem(const CLI::App& program, const CLI::ParseError& error, std::span<char*> arguments) {
    if (!program.get_subcommands().empty()) {
        return fmt::format("{}\nSee 'frameloom {} --help'.", error.what(),
                           program.get_subcommands().front()->get_name());
    }
    if (arguments.size() < 2) return "name a command\n\n" + program.help();
    std::vector<std::string_view> names;
    for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
    return fmt::format("there is no command '{}'{}\nSee 'frameloom --help'.", arguments[1],
                       did_you_mean(arguments[1], names));
}

}  // namespace

int run_command_line(std::span<char*> arguments) {
    CLI::App program("Runs chains of shader passes on pictures and video.", "frameloom");
    program.set_version_flag("--version", "frameloom " FRAMELOOM_VERSION);
    program.require_subcommand(1);
    program.get_formatter()->column_width(36);
    RunOptions run;
    JoinOptions join;
    ViewOptions view;
    PlanOptions plan;
    add_run(program, run);
    add_join(program, join);
    add_view(program, view);
    add_plan(program, plan);
    add_check(program, plan);
    program.add_subcommand("effects", "List the built-in effects and their parameters")->callback(effects_command);
    program.add_subcommand("devices", "List the Vulkan devices")->callback(devices_command);

    capture_ffmpeg_log();
    try {
        program.parse(static_cast<int>(arguments.size()), arguments.data());
        return done;
    } catch (const CLI::Success& help_or_version) {
        return program.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        print_error(usage_problem(program, error, arguments));
        return wrong_usage;
    } catch (const std::bad_alloc&) {
        print_error("out of memory; try a smaller picture");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return failed;
}

}  // namespace frameloom::app
