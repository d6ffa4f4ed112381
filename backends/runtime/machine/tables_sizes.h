// ---- What decides how long code is, and how far it reaches ----

// What becomes of one operand of an instruction when a short form takes its place.
typedef struct {
    uint8_t place;  // the short form's operand; NO_OPERAND if it has none for this,
    int64_t pinned; // and then the register or the number that this must be
} ShortOperand;

// An instruction with the same effects in fewer bytes, if the operands suit it.
typedef struct {
    Opcode opcode;
    const ShortOperand *operands; // for each of the longer instruction's
} ShortForm;

// An immediate whose value the instruction loads from a pool.
typedef struct {
    uint8_t operand;
    uint8_t size;   // of an entry, which is aligned to that; 0 if the instruction uses no pool
    bool is_signed; // an entry that is shorter than the operand is extended by its sign
    uint32_t reach; // an entry may lie this far after the start of the instruction, wherever that is
} PoolUse;

typedef struct {
    // Each is by opcode, and is NULL if no instruction has any.
    const ShortForm *const *short_forms; // the shortest first, and then OPCODE_NONE; or NULL
    const PoolUse *pool_uses;

    FeatureSet short_form_features; // that every short form needs

    Opcode far_jump; // goes farther than Machine.jump, but changes one register; its only operand is its label
} SizeTables;
