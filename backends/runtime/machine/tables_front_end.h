// ---- The IR that is meant for the machine. descriptions/include/tdc/FrontEnd.td says what each field means. ----

typedef const char *TableWord;

// Each list ends with NULL or 0.
typedef struct {
    const TableWord *words;
    FeatureSet turns_on, turns_off;
    bool is_default;
    FeatureSet with, without;
    const PhysicalRegister *reserves;
    const char *warning, *refusal; // NULL if there is none
    const ValueType *passed_types;
    uint32_t passed_vector_bits;
} IrRequest;

// Each list of words ends with NULL.
typedef struct FrontEndTables {
    const TableWord *clang_flags;
    const TableWord *architectures, *foreign_systems, *abi_names;
    const IrRequest *requests;
    uint32_t request_count;
} FrontEndTables;
