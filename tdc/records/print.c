// Types, values and records as text, exactly as llvm-tblgen prints them: strings are not escaped.
#include "tdc/records/build.h"

static void print_name(Text *out, const Name *name) {
    text_append_bytes(out, name->text, name->length);
}

void type_print(Text *out, const Type *type) {
    switch (type->kind) {
    case TYPE_BIT: text_append(out, "bit"); break;
    case TYPE_INT: text_append(out, "int"); break;
    case TYPE_STRING: text_append(out, "string"); break;
    case TYPE_DAG: text_append(out, "dag"); break;
    case TYPE_BITS:
        text_append(out, "bits<");
        text_append_integer(out, type->count);
        text_append_char(out, '>');
        break;
    case TYPE_LIST:
        text_append(out, "list<");
        type_print(out, type->element);
        text_append_char(out, '>');
        break;
    case TYPE_RECORD:
        text_append(out, type->count == 1 ? "" : "{");
        for (uint32_t i = 0; i < type->count; i++) {
            text_append(out, i ? ", " : "");
            print_name(out, type->classes[i]->name);
        }
        text_append(out, type->count == 1 ? "" : "}");
        break;
    }
}

static void print_between(Text *out, const char *before, const Value *value, const char *after) {
    text_append(out, before);
    value_print(out, value);
    text_append(out, after);
}

static void print_items(Text *out, const Value *value, const char *open, const char *close) {
    text_append(out, open);
    for (uint32_t i = 0; i < value->count; i++) {
        if (i)
            text_append_bytes(out, i % 2 && value_is_operation(value, BANG_COND) ? ": " : ", ", 2);
        if (value->kind == VALUE_CALL && value->items[i]->kind != VALUE_NAMED_ARGUMENT)
            text_format(out, "%u: ", i);
        value_print(out, value->items[value->kind == VALUE_BITS ? value->count - 1 - i : i]);
    }
    text_append(out, close);
}

static void print_dag_item(Text *out, const char *before, const Value *dag, uint32_t index) {
    text_append(out, before);
    value_print(out, dag->items[index]);
    if (dag->labels[index].name) {
        text_append(out, ":$");
        print_name(out, dag->labels[index].name);
    }
}

static void print_operation(Text *out, const Value *value) {
    BangOperator code = (BangOperator)value->variant;
    if (code == BANG_THROUGH) {
        print_between(out, "", value->items[0], "...");
        value_print(out, value->items[1]);
    } else if (code == BANG_ELEMENT || code == BANG_SLICE) {
        value_print(out, value->items[0]);
        print_between(out, "[", value->items[1], "]");
    } else {
        text_append(out, bang_name(code));
        const Type *type = code == BANG_CAST || code == BANG_GETDAGARG ? value->type : value->operand_type;
        if (type) {
            text_append_char(out, '<');
            type_print(out, type);
            text_append_char(out, '>');
        }
        print_items(out, value, "(", ")");
    }
}

void value_print(Text *out, const Value *value) {
    switch ((ValueKind)value->kind) {
    case VALUE_UNSET: text_append_char(out, '?'); break;
    case VALUE_BIT: text_append_char(out, value->integer ? '1' : '0'); break;
    case VALUE_INT: text_append_integer(out, value->integer); break;
    case VALUE_STRING:
        text_append(out, value->variant ? "[{" : "\"");
        print_name(out, value->text);
        text_append(out, value->variant ? "}]" : "\"");
        break;
    case VALUE_DEF: print_name(out, value->record->name); break;
    case VALUE_BITS: print_items(out, value, "{ ", " }"); break;
    case VALUE_LIST: print_items(out, value, "[", "]"); break;
    case VALUE_DAG:
        print_dag_item(out, "(", value, value->count);
        for (uint32_t i = 0; i < value->count; i++)
            print_dag_item(out, i ? ", " : " ", value, i);
        text_append_char(out, ')');
        break;
    case VALUE_VARIABLE:
    case VALUE_OWN_NAME: print_name(out, value->text); break;
    case VALUE_BIT_OF:
        print_between(out, "", value->items[0], "{");
        text_append_integer(out, value->integer);
        text_append_char(out, '}');
        break;
    case VALUE_FIELD_OF:
        print_between(out, "", value->items[0], ".");
        print_name(out, value->text);
        break;
    case VALUE_CALL:
        print_name(out, value->record->name);
        print_items(out, value, "<", ">");
        break;
    case VALUE_OPERATION: print_operation(out, value); break;
    case VALUE_NAMED_ARGUMENT:
        text_format(out, "\"%s\": ", value->text->text);
        value_print(out, value->items[0]);
        break;
    case VALUE_FAILURE: text_append(out, "<error>"); break;
    }
}

static void print_field(Text *out, const Type *type, const Name *name, const Value *value) {
    if (value->kind == VALUE_STRING && value->variant)
        text_append(out, "code");
    else
        type_print(out, type);
    text_append_char(out, ' ');
    print_name(out, name);
    text_append_bytes(out, " = ", 3);
    value_print(out, value);
}

static void print_fields(Text *out, const Record *record, bool may_stay_open) {
    for (uint32_t i = 0; i < record->shape->field_count; i++) {
        const Field *field = &record->shape->fields[i];
        if (field->may_stay_open != may_stay_open)
            continue;
        text_append(out, may_stay_open ? "  field " : "  ");
        print_field(out, field->type, field->name, record->values[i]);
        text_append_bytes(out, ";\n", 2);
    }
}

void record_print(Text *out, const Record *record) {
    print_name(out, record->name);
    uint32_t parameter_count = record->is_class ? record->template->parameter_count : 0;
    for (uint32_t i = 0; i < parameter_count; i++) {
        const TemplateParameter *parameter = &record->template->parameters[i];
        text_append(out, i ? ", " : "<");
        print_field(out, parameter->variable->type, parameter->variable->text, parameter->fallback);
    }
    text_append(out, parameter_count ? "> {" : " {");
    for (uint32_t i = 0; i < record->shape->superclasses.count; i++) {
        text_append(out, i ? " " : "\t// ");
        print_name(out, record->shape->superclasses.items[i]->name);
    }
    text_append_char(out, '\n');
    print_fields(out, record, true);
    print_fields(out, record, false);
    text_append(out, "}\n");
}
