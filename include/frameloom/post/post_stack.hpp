#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/history.hpp"
#include "frameloom/chain/plan.hpp"
#include "frameloom/core/executor.hpp"
#include "frameloom/steps/device_profile.hpp"
#include "frameloom/vulkan/backend.hpp"

namespace frameloom {

/// Times a small chain in both stages, which takes a fraction of a second and submits to the graphics queue and waits.
/// The answer is kept in `cache_folder` unless that is empty. Throws as `vulkan::Backend` does.
[[nodiscard]] Stage measure_faster_stage(const vulkan::DeviceHandles& device,
                                         const std::filesystem::path& cache_folder = {});

/// The program's cache folder, by the environment's variables. Empty if they name none.
[[nodiscard]] std::filesystem::path default_cache_folder();

/// How a post stack runs its chain. With a `profile` it never submits or waits, and with an `executor` it starts no
/// thread.
struct PostOptions {
    /// `compute` lowers every pass that can be. The default is the profile's faster stage.
    std::optional<Stage> stage;
    bool fuse = true;                    ///< Lets lowered passes share a dispatch where that pays.
    std::filesystem::path cache_folder;  ///< For compiled shaders and measurements. If empty, nothing is stored.
    Values settings;                     ///< The first settings, as `plan_chain` takes them.
    /// Without one the stack measures what it needs: in its constructor if `stage` is not given, and otherwise in the
    /// first frame that fuses across half floats. Where only the host may submit, it assumes instead that `compute`
    /// is faster on a GPU and `fragment` on a CPU, and that halves are truncated.
    std::optional<DeviceProfile> profile;
    Executor
        executor;  ///< Compiles shaders and pipelines. By default that takes a thread for each core while it lasts.
    /// `automatic` goes by the profile. Without one it measures in the first frame that has a large enough layer, or
    /// where only the host may submit, takes none. It also takes none if `stage` is given as `fragment`.
    MatrixCores matrix_cores = MatrixCores::automatic;
};

/// Measures the backend's device, which takes a fraction of a second and submits to the graphics queue and waits, even
/// if the backend itself may not. It uses the backend's allocator, and the cache folder and executor of `options`.
/// Throws as `vulkan::Backend` does.
[[nodiscard]] DeviceProfile measure_device(const vulkan::Backend& backend, const PostOptions& options = {});

/// What a frame is, apart from its pictures.
struct FrameInfo {
    std::optional<std::uint64_t> index;  ///< `flFrame`; by default the next. Repeating one redoes that frame.
    std::optional<double> time;          ///< `flTime`, in seconds. By default the index over `frame_rate`.
    std::array<float, 4> pointer{};      ///< `flPointer`: its UV, then 1 while a button is held, then 0.
    Matrix camera = identity_matrix;     ///< The view-projection, without jitter.
    bool reversed_depth = false;         ///< `flFarDepth` is 0 instead of 1.
    /// What the "output" anchor means: by default the target's size, else the whole input's. Nothing is scaled to it.
    std::optional<Extent> output_size;
    std::optional<PlaneEncoding> planes;      ///< Set where the externals "@luma" and "@chroma" hold the input too.
    std::optional<Encoding> encoding;         ///< Of the input, as for `ChainInputs::encoding`.
    std::optional<double> timestamp;          ///< For `Meaning::timestamp`, in seconds. By default `time`.
    std::optional<Encoding> output_encoding;  ///< What `effects::convert_encoding()` converts to.
    double frame_rate = 30;                   ///< For `Meaning::frame_rate`. It must be positive.
};

/// A chain's resource in a graph. One of the two is set.
struct ImageOrBuffer {
    Handle<vulkan::Image> image;
    Handle<vulkan::Buffer> buffer;
};

/// One frame's images, as handles of the graph that the stack is added to. Only `input` is required.
struct PostInputs {
    Handle<vulkan::Image> input;   ///< Passes that inherit a format which is no `Format` get rgba16f.
    Handle<vulkan::Image> motion;  ///< Current UV minus previous UV, at the input's size.
    Handle<vulkan::Image> depth;
    std::map<std::string, Handle<vulkan::Image>, std::less<>> externals;  ///< Others, by "@" name.
    FrameInfo frame;
    /// Passes whose output the host wants. `on_tap` is called for each as soon as it is declared, and may add
    /// passes that read it. Such a pass is never culled or fused away.
    std::vector<std::string> taps;
    std::function<void(const PlannedPass&, Handle<vulkan::Image>)> on_tap;
    /// Promises that no pass of the host writes the result. Where the last pass is persistent, that saves a copy.
    bool read_only_result = false;
    /// Called for each resource that `taps` names, after the last pass. It may add passes that read it.
    std::function<void(const PlannedResource&, ImageOrBuffer)> on_resource_tap;
    /// For dynamic resolution: the part of `input`, `motion` and `depth` that holds this frame. Unless it is all of
    /// them it is copied out, so they need transfer usage. History outlasts a change of its size.
    std::optional<TexelRect> input_rect{};
    /// Where the result goes, such as a swapchain's image; `add_to` returns its new version. The last pass writes it
    /// directly if it can, and otherwise the result is blitted there, scaled to fit.
    Handle<vulkan::Image> target{};
};

/// How a pass of the plan runs.
struct PassStatus {
    std::string name;
    Stage stage = Stage::fragment;
    std::string note;  ///< Why it stays a draw or off the matrix cores, and what it is fused with.
    /// In the latest finished frame, if the backend times passes and the chain ran. Fused passes split theirs evenly.
    double gpu_ms = 0;
    std::size_t step = 0;  ///< The number of its draw or dispatch. Fused passes have the same.
    bool matrix = false;   ///< Whether that dispatch is on the matrix cores.
};

/// A chain on a device: its pipelines, its parameters and its memory of earlier frames.
///
/// It borrows the backend, which must outlive it. Changes are made between frames. One that throws leaves the
/// working chain and its state in place; before the first frame there are no shapes to check a change against, so
/// `add_to` reports what is wrong with it, and drops an edit that names no pass. A replan keeps each persistent target
/// whose name and shape are unchanged. It is for one thread at a time, that of its backend.
class PostStack {
public:
    /// Compiles nothing yet. Throws as `measure_device` does, if that is needed.
    PostStack(vulkan::Backend& backend, Recipe recipe, PostOptions options = {});
    ~PostStack();
    PostStack(PostStack&&) noexcept;
    PostStack& operator=(PostStack&&) noexcept;

    /// Declares this frame's passes and returns the output. Plans and compiles first if the shapes have changed.
    /// It may be called once in each frame of the backend, or it throws `wrong_state`. The persistent targets and
    /// their history advance only if the graph is then submitted or recorded.
    /// Throws `invalid_argument` for an empty input or a missing external, `unsupported` for what the device
    /// lacks, and as `plan_chain` and `check_chain` do.
    Handle<vulkan::Image> add_to(vulkan::Graph& graph, const PostInputs& inputs);

    /// Sets a parameter or a push value, named as for `--set`. A live one rebuilds nothing; a structural one replans.
    void set(std::string_view name, Value value);
    /// Takes a setting back, so that the recipe's own value holds again. It is no error if there is none.
    void unset(std::string_view name);

    /// Swaps in another recipe, such as the same file after an edit. Settings that still apply are kept, edits are not.
    void set_recipe(Recipe recipe);

    /// Edits by pass name, which hold across replans. They throw `invalid_argument` for an unknown name.
    /// Readers of a disabled pass read its source instead; a disabled persistent pass keeps its state.
    void insert_before(std::string_view name, PassSpec pass);
    void insert_after(std::string_view name, PassSpec pass);
    void replace(std::string_view name, PassSpec pass);
    void remove(std::string_view name);
    void set_enabled(std::string_view name, bool enabled);

    /// The latest state of a persistent pass or storage image, for the host's own passes to read.
    /// Throws `invalid_argument`.
    Handle<vulkan::Image> state(vulkan::Graph& graph, std::string_view name);

    /// Makes all that is persistent start again, and the next frame one without history.
    void reset_state();

    /// Makes the next frame one without history, as after a camera cut.
    void invalidate_history();

    [[nodiscard]] const Recipe& recipe() const;
    [[nodiscard]] const Values& settings() const;

    /// These describe the chain as last planned, and throw `wrong_state` before the first frame.
    [[nodiscard]] const Plan& plan() const;
    [[nodiscard]] std::vector<PassStatus> status() const;
    [[nodiscard]] const std::vector<std::string>& warnings() const;  ///< Such as shader members that nothing fills.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;  ///< The recipe's files and every include.
    [[nodiscard]] std::uint64_t persistent_bytes() const;            ///< Device memory of all that is persistent.

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace frameloom
