// Writes the instructions that move values about.
#include "backends/tables/tables.h"

#include "tdc/rules/moves.h"

static Cell operands_of(TableWriter *writer, const FoundMove *move) {
    const Cell roles[] = {[ROLE_OF_TO] = CELL(MOVE_OPERAND_TO),
                          [ROLE_OF_FROM] = CELL(MOVE_OPERAND_FROM),
                          [ROLE_OF_OFFSET] = CELL(MOVE_OPERAND_OFFSET),
                          [ROLE_OF_NUMBER] = CELL(MOVE_OPERAND_NUMBER),
                          [ROLE_OF_REGISTER] = CELL(MOVE_OPERAND_REGISTER)};
    Table operands = TABLE(writer->sheet, MoveOperand, NULL);
    for (uint32_t i = 0; i < move->variant->operand_count; i++) {
        const FoundOperand *operand = &move->operands[i];
        MoveOperand *row = table_add_row(&operands);
        PUT(&operands, row->role, roles[operand->role]);
        PUT(&operands, row->value, operand->reg ? tables_register(operand->reg) : cell_number(operand->number));
    }
    return table_finish(&operands);
}

static void add_move(TableWriter *writer, Table *moves, const FoundMove *move) {
    const Cell kinds[] = {
        [FOUND_COPY] = CELL(MOVE_COPY), [FOUND_LOAD] = CELL(MOVE_LOAD), [FOUND_STORE] = CELL(MOVE_STORE)};
    table_comment(moves, "%s", move->variant->name);
    Move *row = table_add_row(moves);
    PUT(moves, row->opcode, tables_opcode(move->variant));
    PUT(moves, row->kind, kinds[move->kind]);
    PUT(moves, row->offset_operand, tables_operand(move->offset_operand));
    PUT(moves, row->bits, cell_number(move->bits));
    PUT(moves, row->to.register_class, tables_class(writer, move->to.class));
    PUT(moves, row->to.fixed, tables_register(move->to.fixed));
    PUT(moves, row->from.register_class, tables_class(writer, move->from.class));
    PUT(moves, row->from.fixed, tables_register(move->from.fixed));
    PUT(moves, row->is_absolute, cell_flag(move->is_absolute));
    PUT(moves, row->index, tables_register(move->index));
    if (move->index)
        PUT(moves, row->index_setter, tables_opcode(move->index_setter));
    PUT(moves, row->operands, operands_of(writer, move));
}

void move_tables_write(TableWriter *writer, Table *table, RegisterTables *row) {
    const FoundMoves *found = &writer->selection->moves;
    Table moves = TABLE(writer->sheet, Move, "moves");
    for (uint32_t i = 0; i < found->count; i++)
        add_move(writer, &moves, &found->items[i]);
    PUT(table, row->move_count, cell_number(moves.count));
    PUT(table, row->moves, table_finish(&moves));
}
