// ---- Memory spaces ----

typedef struct {
    const char *name;      // NULL if the description lacks the space
    const char *section;   // for its variables; NULL in space 0
    uint64_t image_offset; // of its address 0
    uint8_t address_bits;  // of the address operand of a load or a store
    bool has_load, has_store;
} SpaceInfo;

typedef struct SpaceTables {
    const SpaceInfo *spaces; // by number. Space 0 is always there.
    uint32_t space_count;
    uint8_t code_space;
    uint8_t code_shift;                    // the value of a function or a label is its address in bytes, >> this
    const char *code_prefix, *code_suffix; // written round one to ask for that value; NULL if the shift is 0
} SpaceTables;

// NULL if the description lacks it.
static inline const SpaceInfo *space_info(const SpaceTables *tables, uint64_t number) {
    return number < tables->space_count && tables->spaces[number].name ? &tables->spaces[number] : NULL;
}
