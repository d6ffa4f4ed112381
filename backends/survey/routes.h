// How the allocator gets a value from one class to another, and to and from the stack. The answers are the runtime's
// own, and its headers cannot be mixed with tdc's, so this speaks only of the tables.
#pragma once

#include "backends/runtime/machine/tables.h"

typedef struct {
    ValueType type;
    ClassId from, to;          // 0: the stack
    Opcode steps[2];           // the second is for a route through a third register; both are none if there is no route
    PhysicalRegister stranded; // of a route to or from the stack: a member of the class that has none
} Route;

typedef void RouteVisitor(void *visitor, const Route *route);

// Visits the classes and types that instructions use with those features. False if memory ran out.
bool routes_visit(const Machine *machine, FeatureSet features, RouteVisitor *visit, void *visitor);
