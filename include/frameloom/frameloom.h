/* Frameloom's chains of shader passes, for C99 and for any language that can call it.
 *
 * The ABI is stable. Every struct begins with its size, and gains members only at its end: zero one, set `size` to its
 * sizeof, and fill in what you need. Text is UTF-8. A function that can fail returns an error, or null on success.
 * A chain is for one thread at a time. To record into your own command buffers, include Vulkan's header first. */
#ifndef FRAMELOOM_H
#define FRAMELOOM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FRAMELOOM_MAKE_VERSION(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))
#define FRAMELOOM_VERSION FRAMELOOM_MAKE_VERSION(0, 2, 0)

/* That of the library, which may be later than this header's. */
uint32_t frameloom_version(void);

/* Errors */

/* Later releases may add codes. */
enum {
    FRAMELOOM_ERROR_OTHER = 1,
    FRAMELOOM_ERROR_INVALID_ARGUMENT,
    FRAMELOOM_ERROR_WRONG_STATE, /* A call out of order. */
    FRAMELOOM_ERROR_INVALID_CHAIN,
    FRAMELOOM_ERROR_INVALID_SHADER,
    FRAMELOOM_ERROR_UNSUPPORTED, /* By the device or by Frameloom. */
    FRAMELOOM_ERROR_LIMIT_EXCEEDED,
    FRAMELOOM_ERROR_IO,
    FRAMELOOM_ERROR_OUT_OF_MEMORY,
    FRAMELOOM_ERROR_DEVICE_LOST /* The chain can only be freed. */
};

typedef struct frameloom_error {
    size_t size;
    int32_t code;
    uint32_t line;       /* From 1, or 0 if none applies. */
    const char* message; /* It names the place, the cause and the way out. */
    const char* file;    /* These two are empty if none applies. */
    const char* pass;
} frameloom_error;

/* Each function that frees also takes null. */
void frameloom_error_free(frameloom_error* error);

/* Chains */

typedef struct frameloom_chain frameloom_chain;

typedef struct frameloom_file {
    size_t size;
    const char* name; /* As a chain or an include names it, such as "shaders/crt.slang". */
    const void* bytes;
    size_t byte_count;
} frameloom_file;

enum { FRAMELOOM_MATRIX_CORES_AUTO, FRAMELOOM_MATRIX_CORES_ON, FRAMELOOM_MATRIX_CORES_OFF };

typedef struct frameloom_load_options {
    size_t size;
    const frameloom_file* const* files; /* If there are any, they stand in for the disk. They are copied. */
    size_t file_count;
    const char* device;       /* An index or part of a name. By default the most capable. */
    const char* cache_folder; /* For compiled shaders. By default the program's; "" stores nothing. */
    int32_t matrix_cores;
} frameloom_load_options;

/* Loads effects and files, as the program's CHAIN arguments name them, to run in order. `options` may be null.
 * It opens no device and compiles nothing: the first frame does. */
frameloom_error* frameloom_chain_load(const char* const* names, size_t name_count,
                                      const frameloom_load_options* options, frameloom_chain** chain);

/* Results stay valid. If it has recorded, the host must have waited for those commands. */
void frameloom_chain_free(frameloom_chain* chain);

/* Forgets earlier frames, as after a cut or a seek. */
frameloom_error* frameloom_chain_reset(frameloom_chain* chain);

/* Lines for the user about the latest frame's plan: what was skipped or not supplied. Good until the next call. */
frameloom_error* frameloom_chain_notes(frameloom_chain* chain, const char** text);

/* Parameters */

enum { FRAMELOOM_REAL, FRAMELOOM_INTEGER, FRAMELOOM_BOOLEAN };

typedef struct frameloom_parameter {
    size_t size;
    const char* name;
    const char* description;
    int32_t type;
    size_t count; /* Of its numbers: more than one for a vector or a colour. */
    const double* values;
    const double* defaults;
    double min; /* These two are infinite where it has no bound. */
    double max;
    double step;                /* What a control should move it by, or 0. */
    const char* const* choices; /* Names for the integers 0, 1, 2 and so on. */
    size_t choice_count;
} frameloom_parameter;

/* Null past the last. It lives as long as the chain, and its `values` follow the settings. */
const frameloom_parameter* frameloom_chain_parameter(const frameloom_chain* chain, size_t index);

/* `name` is "NAME" or "OWNER.NAME". It is an error if that picks none, or several. */
frameloom_error* frameloom_chain_find(const frameloom_chain* chain, const char* name,
                                      const frameloom_parameter** parameter);

/* Sets a parameter, or a pass's push value, for the frames from now on. After an error the old value holds. */
frameloom_error* frameloom_chain_set(frameloom_chain* chain, const char* name, const double* values, size_t count);

/* The same from text, as in "0.8", "1,0.5,0", "true" or the name of a choice. */
frameloom_error* frameloom_chain_set_text(frameloom_chain* chain, const char* name, const char* text);

/* Frames in host memory */

/* Integers have a curve, sRGB's by default, and floats are linear light. */
enum { FRAMELOOM_UINT8, FRAMELOOM_UINT16, FRAMELOOM_FLOAT16, FRAMELOOM_FLOAT32 };

typedef struct frameloom_picture {
    size_t size;
    const char* name; /* Of a further input, such as "@depth", or of a tapped pass. */
    /* The channels of one plane in their order, as in "rgba", "bgr", "bgrx", "y" or "ya". Or planes: "yuv420p",
     * "yuv422p", "yuv444p" or "nv12", with chroma sited left. */
    const char* layout;
    int32_t sample;
    uint32_t
        bits; /* Of FRAMELOOM_UINT16, if not 16. They are the high bits in "nv12", as in P010, else the low ones. */
    uint32_t width;
    uint32_t height;
    const void* planes[4]; /* Each one's top row. */
    ptrdiff_t strides[4];  /* In bytes, from one row to the one below. They may be negative. */
    const char* color;     /* "srgb", "bt709", "bt1886", "display-p3", "bt2020", "pq", "hlg" or "linear". */
    const char* matrix;    /* Of YUV: "bt709" by default, "bt601" or "bt2020". */
    int32_t full_range;    /* Of YUV. */
} frameloom_picture;

typedef struct frameloom_frame {
    size_t size;
    const frameloom_picture* input;
    /* What to make; its planes are not read. Without a layout it is laid out as the input is, without a width and a
     * height it has the chain's own size, and without a colour the chain's own colour. It may be null. */
    const frameloom_picture* output;
    const frameloom_picture* const* further_inputs; /* Grey or RGB. */
    size_t further_input_count;
    const char* const* taps; /* Passes whose output is wanted too. */
    size_t tap_count;
    const double* time; /* In seconds. By default the frames so far over the rate. */
    double frame_rate;  /* 30 by default. */
} frameloom_frame;

/* It may be kept for any time, and freed on any thread. Later frames use other memory meanwhile. */
typedef struct frameloom_result {
    size_t size;
    const frameloom_picture* output;
    const frameloom_picture* const* taps; /* In the order asked for, with their own values as "rgba" floats. */
    size_t tap_count;
} frameloom_result;

enum { FRAMELOOM_PLAN_TEXT, FRAMELOOM_PLAN_JSON, FRAMELOOM_PLAN_DOT, FRAMELOOM_PLAN_HTML };

/* The passes, sizes and memory for such a frame. It needs no device and reads no pixel. Good until the next call. */
frameloom_error* frameloom_chain_plan(frameloom_chain* chain, const frameloom_frame* frame, int32_t form,
                                      const char** text);

enum { FRAMELOOM_MAX_PENDING = 3 };

/* Copies the pixels and starts the frame. Up to FRAMELOOM_MAX_PENDING frames may wait to be received. */
frameloom_error* frameloom_chain_submit(frameloom_chain* chain, const frameloom_frame* frame);

/* Waits for the oldest frame that was submitted and not yet received. */
frameloom_error* frameloom_chain_receive(frameloom_chain* chain, frameloom_result** result);

void frameloom_result_free(frameloom_result* result);

/* Frames on the host's device */

#ifdef VK_VERSION_1_0

/* Of Vulkan 1.3, with dynamicRendering, synchronization2 and timelineSemaphore enabled. */
typedef struct frameloom_device {
    size_t size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue; /* For graphics and compute. The host submits to it, and the chain never does. */
    uint32_t queue_family;
    uint32_t frames_in_flight;   /* When a frame is recorded, the one so many before has finished. 2 by default. */
    const char* const* features; /* The optional ones that are enabled, by Vulkan's names, as in "shaderFloat16". */
    size_t feature_count;
} frameloom_device;

/* One mip and one layer. sRGB and float formats hold linear light for shaders, and others sRGB's values. */
typedef struct frameloom_image {
    size_t size;
    VkImage image;
    VkFormat format;
    uint32_t width;
    uint32_t height;
    VkImageUsageFlags usage;    /* A source needs SAMPLED. A target needs TRANSFER_DST, and is faster with STORAGE or
                                   COLOR_ATTACHMENT too. */
    VkImageLayout layout;       /* As the commands before leave it. A target's may be UNDEFINED. */
    VkImageLayout final_layout; /* Where the chain leaves it, ready for that use. By default `layout`. */
} frameloom_image;

typedef struct frameloom_recording {
    size_t size;
    VkCommandBuffer commands; /* Outside any render pass. Its compute and graphics state is changed. */
    const frameloom_image* source;
    const frameloom_image* target; /* The result is scaled to its size. */
    const double* time;            /* These two are as in a frameloom_frame. */
    double frame_rate;
} frameloom_recording;

/* Makes the chain one that records, in place of one that submits. The device must outlive it. */
frameloom_error* frameloom_chain_attach(frameloom_chain* chain, const frameloom_device* device);

/* Records one frame with all its barriers. Submit frames in the order recorded, and none that failed. */
frameloom_error* frameloom_chain_record(frameloom_chain* chain, const frameloom_recording* recording);

#endif

#ifdef __cplusplus
}
#endif

#endif
