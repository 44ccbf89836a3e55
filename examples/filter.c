/* Runs a chain on a PPM picture, from standard input to standard output:
 *
 *     cc filter.c $(pkg-config --cflags --libs frameloom) -o filter
 *     ./filter bloom intensity 4 <photo.ppm >glow.ppm
 */

#include <stdio.h>
#include <stdlib.h>

#include "frameloom/frameloom.h"

static void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(frameloom_error* error) {
    if (error) fail(error->message);
}

static void* read_ppm(frameloom_picture* picture) {
    unsigned width = 0, height = 0, largest = 0;
    if (scanf("P6 %5u %5u %5u", &width, &height, &largest) != 3 || largest != 255) fail("the input is no 8-bit PPM");
    getchar();
    const size_t row = (size_t)width * 3;
    void* pixels = malloc(row * height);
    if (!pixels || fread(pixels, row, height, stdin) != height) fail("the input is cut short");
    *picture = (frameloom_picture){
        .size = sizeof *picture,
        .layout = "rgb",
        .width = width,
        .height = height,
        .planes = {pixels},
        .strides = {(ptrdiff_t)row},
    };
    return pixels;
}

static void write_ppm(const frameloom_picture* picture) {
    printf("P6\n%u %u\n255\n", (unsigned)picture->width, (unsigned)picture->height);
    const char* row = picture->planes[0];
    for (uint32_t y = 0; y < picture->height; ++y, row += picture->strides[0]) fwrite(row, 3, picture->width, stdout);
    if (fflush(stdout) != 0 || ferror(stdout)) fail("the output cannot be written");
}

int main(int count, char** arguments) {
    if (count % 2 != 0) fail("usage: filter CHAIN [NAME VALUE]... <IN.ppm >OUT.ppm");
    frameloom_picture picture;
    void* pixels = read_ppm(&picture);

    const char* name = arguments[1];
    frameloom_chain* chain = NULL;
    check(frameloom_chain_load(&name, 1, NULL, &chain));
    for (int at = 2; at < count; at += 2) check(frameloom_chain_set_text(chain, arguments[at], arguments[at + 1]));

    const frameloom_frame frame = {.size = sizeof frame, .input = &picture};
    frameloom_result* result = NULL;
    check(frameloom_chain_submit(chain, &frame));
    check(frameloom_chain_receive(chain, &result));
    write_ppm(result->output);

    const char* notes = NULL;
    check(frameloom_chain_notes(chain, &notes));
    fputs(notes, stderr);
    frameloom_result_free(result);
    frameloom_chain_free(chain);
    free(pixels);
    return 0;
}
