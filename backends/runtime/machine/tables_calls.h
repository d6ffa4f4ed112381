// ---- Calls and frames. descriptions/include/tdc/Calls.td says what each field means. ----

// X(CONSTANT, "name in descriptions")
// clang-format off
#define FOR_EACH_TRAIT(X) \
    X(INTEGER, "integer") X(FLOAT, "float") X(VECTOR, "vector") X(BY_VALUE, "byval") X(RESULT_ADDRESS, "sret") \
    X(SPLIT, "split") X(IN_ARRAY, "array") X(VARIADIC, "variadic") X(UNNAMED, "unnamed") X(NAMED, "named") \
    X(LIBRARY, "library") X(STACK_IS_EMPTY, "stack_is_empty")
// clang-format on

#define TRAIT_CONSTANT(constant, name) TRAIT_##constant,
typedef enum { FOR_EACH_TRAIT(TRAIT_CONSTANT) TRAIT_COUNT } Trait;
#undef TRAIT_CONSTANT

// X(CONSTANT, "class in descriptions")
// clang-format off
#define FOR_EACH_PASSING_ACTION(X) \
    X(PROMOTE, "CCPromoteToType") X(SIGN_EXTEND, "CCSignExtendToType") X(CONVERT, "CCBitConvertToType") \
    X(CONVERT_TO_INTEGER, "CCBitConvertToInteger") X(SPLIT, "CCSplitIntoType") X(INDIRECTLY, "CCPassIndirect") \
    X(IN_REGISTERS, "CCAssignToReg") X(ALL_IN_REGISTERS, "CCAssignAllToRegs") X(ALIGN_REGISTERS, "CCAlignRegs") \
    X(EXHAUST_REGISTERS, "CCExhaustRegs") X(ON_STACK, "CCAssignToStack") X(COPY_ON_STACK, "CCPassByVal") \
    X(DELEGATE, "CCDelegateTo")
// clang-format on

#define PASSING_CONSTANT(constant, class) PASS_##constant,
typedef enum { PASS_END, FOR_EACH_PASSING_ACTION(PASSING_CONSTANT) } PassingAction;
#undef PASSING_CONSTANT

// An action of a convention, with all the conditions that were wrapped round it. PASS_DELEGATE is followed by the
// `size` rules of its delegate, which are passed over if its conditions do not hold.
typedef struct {
    const ValueType *types;         // ends with TYPE_NONE; NULL: any type
    uint32_t least_bits, most_bits; // most_bits 0: no limit
    uint32_t least_alignment;
    FeatureSet features;
    uint16_t traits; // a bit for each Trait that the value must have

    uint8_t action; // PassingAction
    ValueType type;
    const PhysicalRegister *registers; // ends with 0
    uint32_t size, alignment;
} PassingRule;

typedef struct {
    const PhysicalRegister *registers; // ends with 0
    ValueType type;
    bool adjoins_stack_arguments;
} SaveArea;

typedef enum { VA_NEXT_ARGUMENT, VA_AREA_ADDRESS, VA_AREA_USED } VaFieldKind;

typedef struct {
    uint8_t kind; // VaFieldKind
    uint8_t area;
    uint32_t offset;
    int32_t addend;
} VaField;

typedef enum { JUMP_TABLES_NONE, JUMP_TABLES_ABSOLUTE, JUMP_TABLES_RELATIVE } JumpTableKind;

typedef struct CallTables {
    const PassingRule *arguments, *results; // each ends with PASS_END
    bool returns_result_address;
    const PhysicalRegister *callee_saved; // ends with 0

    Opcode handler_entry, handler_exit;      // no exit: interrupt handlers cannot be defined
    const PhysicalRegister *kept_by_handler; // with no help from the frame; ends with 0
    const char *vector_section;

    const SaveArea *save_areas;
    const VaField *va_fields;
    uint32_t save_area_count, va_field_count; // no fields: variadic functions cannot be defined
    PhysicalRegister count_register;
    const PhysicalRegister *counted_registers; // ends with 0

    PhysicalRegister stack_pointer, frame_pointer, thread_pointer;
    PhysicalRegister return_address; // 0: a call pushes it, in Machine.code_address_bits
    uint32_t stack_alignment, frame_pointer_offset, reserved_bytes;
    int32_t return_address_offset; // -1: in the callee's own frame
    bool stack_grows_up, stack_pointer_can_address, has_back_chain;

    uint8_t jump_tables; // JumpTableKind
    uint32_t loop_alignment;
} CallTables;
