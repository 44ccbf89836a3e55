/* The C interface, and the layout of its structs where pointers have 64 bits. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

/* It follows Vulkan's header. */
#include <frameloom/frameloom.h>

#define REQUIRE(condition) require((condition) != 0, #condition, __LINE__)
#define LIES_AT(type, member, offset) REQUIRE(sizeof(void*) != 8 || offsetof(type, member) == (offset))

static void require(int holds, const char* condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s does not hold\n", line, condition);
    exit(1);
}

static int code_of(frameloom_error* error) {
    const int code = error ? error->code : 0;
    frameloom_error_free(error);
    return code;
}

static void check_layouts(void) {
    LIES_AT(frameloom_error, pass, 32);
    LIES_AT(frameloom_file, byte_count, 24);
    LIES_AT(frameloom_load_options, matrix_cores, 40);
    LIES_AT(frameloom_parameter, choice_count, 88);
    LIES_AT(frameloom_picture, full_range, 120);
    LIES_AT(frameloom_frame, frame_rate, 64);
    LIES_AT(frameloom_result, tap_count, 24);
    LIES_AT(frameloom_device, feature_count, 64);
    LIES_AT(frameloom_image, final_layout, 36);
    LIES_AT(frameloom_recording, frame_rate, 40);
    REQUIRE(FRAMELOOM_ERROR_DEVICE_LOST == 10 && FRAMELOOM_FLOAT32 == 3 && FRAMELOOM_PLAN_HTML == 3);
    REQUIRE(FRAMELOOM_BOOLEAN == 2 && FRAMELOOM_MATRIX_CORES_OFF == 2 && FRAMELOOM_MAX_PENDING >= 3);
}

int main(void) {
    REQUIRE(frameloom_version() >= FRAMELOOM_MAKE_VERSION(0, 2, 0));
    check_layouts();

    const char* text =
        "color = 'stored'\n[params]\ngain = 1.0\n[[pass]]\nname = 'scales'\nformat = 'rgba32f'\nglsl = '''"
        "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color; layout(binding = 0) uniform sampler2D "
        "sourceTex;"
        "layout(push_constant) uniform Values { float gain; }; void main() { color = gain * texture(sourceTex, uv); "
        "}'''";
    const frameloom_file file = {.size = sizeof file, .name = "gain.toml", .bytes = text, .byte_count = strlen(text)};
    const frameloom_file* files = &file;
    const frameloom_load_options options = {
        .size = sizeof options, .files = &files, .file_count = 1, .cache_folder = ""};
    frameloom_chain* chain = NULL;
    REQUIRE(!frameloom_chain_load(&file.name, 1, &options, &chain));

    const frameloom_parameter* gain = NULL;
    const double two = 2;
    REQUIRE(!frameloom_chain_find(chain, "gain", &gain) && gain == frameloom_chain_parameter(chain, 0));
    REQUIRE(!frameloom_chain_set_text(chain, "gain", "3") && !frameloom_chain_set(chain, gain->name, &two, 1));
    REQUIRE(gain->type == FRAMELOOM_REAL && gain->values[0] == 2 && gain->defaults[0] == 1);

    const unsigned char pixel[] = {10, 20, 51};
    const frameloom_picture input = {
        .size = sizeof input, .layout = "bgr", .width = 1, .height = 1, .planes = {pixel}, .strides = {3}};
    const char* tap = "scales";
    const frameloom_frame frame = {.size = sizeof frame, .input = &input, .taps = &tap, .tap_count = 1};
    frameloom_result* result = NULL;
    REQUIRE(!frameloom_chain_plan(chain, &frame, FRAMELOOM_PLAN_JSON, &text) && strstr(text, "\"scales\""));
    REQUIRE(!frameloom_chain_submit(chain, &frame) && !frameloom_chain_receive(chain, &result));
    REQUIRE(!frameloom_chain_notes(chain, &text) && !text[0] && !frameloom_chain_reset(chain));

    const frameloom_device device = {.size = sizeof device};
    const frameloom_recording recording = {.size = sizeof recording};
    REQUIRE(code_of(frameloom_chain_attach(chain, &device)) == FRAMELOOM_ERROR_WRONG_STATE);
    REQUIRE(code_of(frameloom_chain_record(chain, &recording)) == FRAMELOOM_ERROR_WRONG_STATE);
    frameloom_chain_free(chain);

    const float red = *(const float*)result->taps[0]->planes[0];
    REQUIRE(memcmp(result->output->planes[0], "\x14\x28\x66", 3) == 0 && red > 0.399F && red < 0.401F);
    frameloom_result_free(result);
    return 0;
}
