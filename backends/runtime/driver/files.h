// The driver's files. A path that is NULL or "-" is standard input or output. Whatever gives false has said why.
#ifndef CG_DRIVER_FILES_H
#define CG_DRIVER_FILES_H

#include "cg.h"

bool cg_files_is_standard(const char *path);

// Says what errno says.
bool cg_files_report(const char *path, const char *verb);

// Whether writing `output`, which `option` asks for, leaves `other` alone, by whatever path that is named.
bool cg_files_spare(const char *option, const char *output, const char *role, const char *other);

// These set the source's text, which is the caller's to free. The first says nothing when it fails.
bool cg_files_read_stream(CgSource *source, FILE *stream);
bool cg_files_read(CgSource *source);

bool cg_files_write(const char *path, const char *bytes, size_t length);
bool cg_files_make_executable(const char *path);

#endif
