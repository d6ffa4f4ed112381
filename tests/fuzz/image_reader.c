// A libFuzzer target. Any bytes must be refused by name, or be listed.
#include "encoded_machines.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Cg *cg = compiler_for(size);
    require(cg);
    const char *name = image_name_for(size);
    if (!cg_disassemble(cg, &(CgSource){name, (const char *)data, size}, small_memory_for(size)))
        require(strncmp(cg_error(cg), name, strlen(name)) == 0);
    cg_free(cg);
    return 0;
}
