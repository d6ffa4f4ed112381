// Allocated code, seen as a choice that can be made again. A web is the writes of one register unit and the reads that
// they reach, so it can move to another unit, its colour, as a whole. A site is an instruction that names webs.
#ifndef CG_LATE_WEBS_H
#define CG_LATE_WEBS_H

#include "late/stand_ins.h"

typedef uint32_t WebId; // 0 is "none"
typedef uint32_t SiteId;
typedef ARRAY(uint32_t) WebList;

enum { MOST_SITE_OPERANDS = 6, MOST_HOLDERS = 4, NO_COLOUR = MOST_UNITS };

typedef struct {
    UnitSet allowed;    // none if it must stay where it is
    WebList neighbours; // that hold another value at the same time, and can move
    WebList sites;
    uint8_t colour;
} Web;

typedef struct {
    InstructionId instruction;
    BlockId block;
    WebId operands[MOST_SITE_OPERANDS][2]; // the second is the high half of a pair
    WebId holders[MOST_HOLDERS];           // hold its result already, so it is not needed if it writes where one is
    uint32_t stand_ins;                    // into StandIns.lists
    WebList fellows;                       // for a copy, the others with which it could be one copy of a pair
    uint8_t operand_count;
    bool is_copy;
    bool can_turn;  // its inputs 1 and 2 commute, so its result may share a colour with either
    bool is_access; // a spill or a reload, which has no stand-ins
} WebSite;

typedef struct {
    PhysicalRegister half; // the register that is just this unit
    PhysicalRegister pair; // of which it is the low half, or 0
    uint8_t mate;          // the other half of its pair, or NO_COLOUR
} ColourFacts;

typedef struct {
    CodeFlow flow;
    StandIns stand_ins;
    ColourFacts colours[MOST_UNITS];
    UnitSet allocatable;
    Opcode pair_copy; // that is cheaper than two copies of halves, or OPCODE_NONE
    ARRAY(Web) webs;
    ARRAY(WebSite) sites;
} WebGraph;

// Gives the code the copies that let its webs move. Each copy of a half is then OPCODE_COPY, even if it does nothing.
void cg_webs_loosen(WebGraph *graph);

void cg_webs_find(WebGraph *graph);

static inline uint8_t colour_of(const WebGraph *graph, PhysicalRegister half) {
    return (uint8_t)graph->flow.cache->tables->registers[half].units[0];
}

// The colours of a half or a pair. Gives how many, or 0 for any other register.
static inline uint32_t webs_split_register(const WebGraph *graph, PhysicalRegister physical, uint8_t colours[2]) {
    FOR_EACH_UNIT(unit, graph->flow.units[physical]) {
        colours[0] = (uint8_t)unit;
        colours[1] = graph->colours[unit].mate;
        if (graph->colours[unit].half == physical || graph->colours[unit].pair == physical)
            return graph->colours[unit].half == physical ? 1 : 2;
    }
    return 0;
}

#endif
