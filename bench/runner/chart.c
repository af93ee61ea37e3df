/* The results as SVG charts, for the first compiler. */
#include <math.h>

#include "bench/runner/results.h"

/* In pixels: the image's width, and the edges of the plot area. */
constexpr int WIDTH = 760;
constexpr int LEFT = 230;
constexpr int RIGHT = 690;
constexpr int TOP = 84;

static const char *const colours[MECHANISM_COUNT] = {
    [CODES] = "#009e73", [SETJMP] = "#8a8a8a", [CXX] = "#d55e00", [ZCX] = "#0072b2"};

static void G_GNUC_PRINTF(5, 6)
    draw_text(GString *out, double x, double y, const char *attributes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append_printf(out, "<text x='%.1f' y='%.1f' %s>%s</text>\n", x, y, attributes, text);
}

static void draw_box(GString *out, double x, double y, double width, double height,
                     const char *colour)
{
    g_string_append_printf(out, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n",
                           x, y, width, height, colour);
}

static GString *begin_chart(const Results *results, int height, const char *title,
                            const Mechanism *shown, size_t count)
{
    GString *out = g_string_new(nullptr);
    g_string_append_printf(out,
                           "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                           "font-family='sans-serif' font-size='12' fill='#222'>\n",
                           WIDTH, height);
    draw_box(out, 0, 0, WIDTH, height, "white");
    draw_text(out, 16, 26, "font-size='16' font-weight='bold'", "%s", title);
    draw_text(out, 16, 44, "fill='#666'", "%s; %s -O2", results->machine,
              results->settings->compilers[0]);
    for (size_t i = 0; i < count; i++) {
        draw_box(out, 16 + 120 * (double)i, 56, 12, 12, colours[shown[i]]);
        draw_text(out, 34 + 120 * (double)i, 66, "", "%s", mechanisms[shown[i]].label);
    }
    return out;
}

static char *end_chart(GString *out)
{
    return g_string_free(g_string_append(out, "</svg>\n"), false);
}

char *draw_throws(const Results *results)
{
    static const char *const names[] = {"try/alone",  "frames/1",    "frames/10",
                                        "frames/100", "cleanups/10", "varying"};
    static const Mechanism shown[] = {ZCX, SETJMP, CXX};
    constexpr int BAR_HEIGHT = 14;
    constexpr int GROUP_HEIGHT = 3 * BAR_HEIGHT + 12;
    constexpr int DECADE_COUNT = 5;
    constexpr int BOTTOM = TOP + GROUP_HEIGHT * (int)G_N_ELEMENTS(names);
    const double decade_width = (double)(RIGHT - LEFT) / DECADE_COUNT;
    g_autoptr(GString) out = begin_chart(
        results, BOTTOM + 28, "Nanoseconds for one operation (log scale; shorter is better)", shown,
        G_N_ELEMENTS(shown));
    for (int i = 0; i <= DECADE_COUNT; i++) {
        draw_box(out, LEFT + i * decade_width, TOP - 4, 1, BOTTOM - TOP, "#ddd");
        draw_text(out, LEFT + i * decade_width, BOTTOM + 12, "text-anchor='middle' fill='#666'",
                  "%.0f", pow(10, i));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Row *row = find_row(results, names[i], results->settings->compilers[0]);
        if (!row)
            return nullptr;
        double top = TOP + GROUP_HEIGHT * (double)i;
        draw_text(out, LEFT - 10, top + 25, "text-anchor='end'", "%s", row->benchmark->title);
        for (size_t j = 0; j < G_N_ELEMENTS(shown); j++) {
            double time = row->measurements[shown[j]].median,
                   length = fmax(log10(time), 0) * decade_width;
            draw_box(out, LEFT, top + BAR_HEIGHT * (double)j, length, BAR_HEIGHT - 2,
                     colours[shown[j]]);
            draw_text(out, LEFT + length + 5, top + BAR_HEIGHT * (double)j + 10, "font-size='11'",
                      time < 10 ? "%.1f" : "%.0f", time);
        }
    }
    return end_chart(g_steal_pointer(&out));
}

char *draw_json_reader(const Results *results)
{
    static const Mechanism shown[] = {ZCX, SETJMP, CXX, CODES};
    constexpr int AXIS_X = 70;
    constexpr int BOTTOM = 380;
    constexpr int TICK_COUNT = 4;
    const Row *first = find_row(results, "json/0", results->settings->compilers[0]);
    if (!first)
        return nullptr;
    double y_maximum = ceil(first->measurements[ZCX].median / 100) * 200; /* clips the C++ line */
    GString *out =
        begin_chart(results, BOTTOM + 50, "Nanoseconds to read a JSON record, by failure rate",
                    shown, G_N_ELEMENTS(shown));
    for (int i = 0; i <= TICK_COUNT; i++) {
        double y = BOTTOM - (double)(BOTTOM - TOP) * i / TICK_COUNT;
        draw_box(out, AXIS_X, y, RIGHT - AXIS_X, 1, "#ddd");
        draw_text(out, AXIS_X - 8, y + 4, "text-anchor='end' fill='#666'", "%.0f",
                  y_maximum * i / TICK_COUNT);
        draw_text(out, AXIS_X + (double)(RIGHT - AXIS_X) * i / TICK_COUNT, BOTTOM + 20,
                  "text-anchor='middle' fill='#666'", "%d%%", 100 * i / TICK_COUNT);
    }
    g_string_append_printf(out,
                           "<clipPath id='plot'><rect y='%d' width='%d' height='%d'/></clipPath>\n",
                           TOP, WIDTH, BOTTOM - TOP);
    for (size_t j = 0; j < G_N_ELEMENTS(shown); j++) {
        g_string_append_printf(
            out,
            "<polyline clip-path='url(#plot)' fill='none' stroke-width='2.5' stroke='%s' points='",
            colours[shown[j]]);
        for (size_t i = 0; i < case_count; i++) {
            const Row *row = find_row(results, cases[i].name, first->compiler);
            if (row && g_str_has_prefix(cases[i].name, "json/") &&
                row->measurements[shown[j]].is_measured)
                g_string_append_printf(
                    out, "%.1f,%.1f ",
                    AXIS_X + (RIGHT - AXIS_X) * (double)cases[i].parameter / 1000,
                    BOTTOM - (BOTTOM - TOP) * row->measurements[shown[j]].median / y_maximum);
        }
        g_string_append(out, "'/>\n");
    }
    return end_chart(out);
}
