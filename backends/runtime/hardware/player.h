// The part of the test program that is compiled from IR, as any program is: the *player*, which follows the script and
// prints the reports, and `main`.
#ifndef CG_HARDWARE_PLAYER_H
#define CG_HARDWARE_PLAYER_H

#include "hardware/glue.h"
#include "hardware/script.h"

typedef ARRAY(const HardwareTrial *) TrialList;

// Those that `main` runs by itself, before the player.
typedef struct {
    TrialList trials;
    uint32_t cases;  // of each
    TrialList jumps; // copies of those that jump or branch, which read no flag afterwards, to be run with no check
} EarlyTrials;

typedef struct {
    Rig *rig;
    CgText *text; // for what is being written
    bool is_quiet;
    bool has_indirect_calls;
    uint32_t view_count;
    GlueRehearsals rehearsals;
} Player;

// Appends `text` with each `$` and letter replaced: see the list in player.c.
void cg_player_write(const Player *player, const char *text);

// Adds what has been written to the module, and empties the text.
void cg_player_read(const Player *player);

// Adds the player to the module, with the state and tables that are still empty.
void cg_player_define(Player *player);

// player_main.c: adds `main`.
void cg_player_define_main(const Player *player, const EarlyTrials *early, const TrialList *played);

static inline bool early_is_jump(const Rig *rig, const HardwareTrial *trial) {
    return rig_info(rig, trial->subject)->properties & (INSTRUCTION_JUMPS | INSTRUCTION_BRANCHES);
}

// A branch needs more cases, to go both ways.
static inline uint32_t early_case_count(const Rig *rig, const EarlyTrials *early, const HardwareTrial *trial) {
    uint32_t wanted = early->cases * (rig->facts[trial->subject].jumps ? 2 : 1);
    return wanted < trial->case_count ? wanted : trial->case_count;
}

// player_tables.c. A *view* is a part of a slot that a report shows under a name of its own.
enum { VIEW_WORDS = 3 };
uint32_t cg_player_count_views(const Rig *rig);
void cg_player_fill_tables(const Player *player, const Script *script);

#endif
