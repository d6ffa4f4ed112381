// ---- Memory spaces ----

typedef struct SpaceTables SpaceTables;
