// ---- The instructions that copy, spill and reload ----

typedef enum { MOVE_COPY, MOVE_LOAD, MOVE_STORE } MoveKind;

// The registers that one side of a move can name: the members of a class, or the one that the instruction implies.
typedef struct {
    ClassId register_class;
    PhysicalRegister fixed;
} MoveEnd;

typedef enum {
    MOVE_OPERAND_TO,
    MOVE_OPERAND_FROM,
    MOVE_OPERAND_OFFSET,   // in bytes from the base
    MOVE_OPERAND_NUMBER,   // `value`
    MOVE_OPERAND_REGISTER, // `value`, a constant register or the index
} MoveOperandRole;

typedef struct {
    uint8_t role; // MoveOperandRole
    int32_t value;
} MoveOperand;

// An instruction that, given these operands, does nothing but carry the lowest `bits` of a register to another, or to
// or from memory. It may change flags. The base of the address is `from` for a load, and `to` for a store.
typedef struct {
    uint16_t opcode;
    uint8_t kind;           // MoveKind
    uint8_t offset_operand; // its index, or NO_OPERAND if the address is the base alone
    uint16_t bits;
    MoveEnd to, from;
    bool is_absolute;            // there is no base, and the offset is a symbol: for a frame at a fixed address
    PhysicalRegister index;      // holds the offset, which is not negative; or 0
    uint16_t index_setter;       // the opcode that puts its last operand, a number, in `index`
    const MoveOperand *operands; // one for each of the instruction's
} Move;
