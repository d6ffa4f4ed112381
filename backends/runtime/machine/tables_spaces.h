// ---- Memory spaces ----

typedef struct {
    const char *name;      // NULL if the description lacks the space
    const char *section;   // for its variables; NULL in space 0
    uint64_t image_offset; // of its address 0
    uint8_t address_bits;  // of the address operand of a load or a store
    uint8_t shift;         // one address names 1 << this many bytes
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

static inline uint32_t space_shift(const SpaceTables *tables, uint32_t number) {
    return tables->spaces[number].shift;
}

// The logarithm of the bytes between two neighbouring values of a pointer to code.
static inline uint32_t space_code_shift(const SpaceTables *tables) {
    return tables->code_shift + space_shift(tables, tables->code_space);
}

// The compiler lays a frame out in bytes. These turn such a distance into what the stack pointer counts, rounded down,
// and back.
static inline int64_t stack_addresses(const SpaceTables *tables, int64_t bytes) {
    return bytes < 0 ? ~(~bytes >> tables->spaces->shift) : bytes >> tables->spaces->shift;
}

static inline int64_t stack_bytes(const SpaceTables *tables, int64_t addresses) {
    return (int64_t)((uint64_t)addresses << tables->spaces->shift);
}
