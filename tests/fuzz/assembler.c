// A libFuzzer target. Any text must be refused, or give an image that can be read back.
#include "encoded_machines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    Cg *writer = compiler_for(size);
    Cg *reader = compiler_for(size);
    require(text && writer && reader);
    memcpy(text, data, size);
    const char *name = image_name_for(size);
    CgImage image;
    if (cg_image(writer, &(CgSource){"in.s", text, size}, 1, small_memory_for(size), name, &image))
        require(cg_disassemble(reader, &(CgSource){name, image.bytes, image.length}, small_memory_for(size)));
    else
        require(strstr(cg_error(writer), "error: "));
    cg_free(reader);
    cg_free(writer);
    free(text);
    return 0;
}
