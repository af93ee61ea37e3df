/* The output formats. Each writes to request->out, and adds diagnostics to the program's image. */
#ifndef ZCX_INSPECTOR_VIEWS_H
#define ZCX_INSPECTOR_VIEWS_H

#include "gen/inspector/views/request.h"

void write_text_view(const ViewRequest *request);
void write_hex_view(const ViewRequest *request);
void write_size_view(const ViewRequest *request);
void write_check_view(const ViewRequest *request);
void write_json_view(const ViewRequest *request);
void write_html_view(const ViewRequest *request);

/* These compare two files, and write to new->out. */
void write_diff_view(const ViewRequest *old, const ViewRequest *new);
void write_json_diff_view(const ViewRequest *old, const ViewRequest *new);

/* Explains a throw of the type named `thrown` at `location`, which is SOURCE:LINE or an address. On
 * failure, sets `error` and writes nothing. */
void write_explain_view(const ViewRequest *request, const char *location, const char *thrown,
                        GError **error);

#endif
