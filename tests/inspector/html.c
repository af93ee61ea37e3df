/* The HTML view, in a browser. */
#include <unistd.h>

#include "tests/inspector/support.h"

TestSuite(html, .init = enter_temporary_directory, .fini = remove_temporary_directory);

/* Loads the page for `arguments` with `script` appended, and returns the lines that `script` passes
 * to writeLine. */
static const char *run_in_browser(const char *arguments, const char *script)
{
    write_file(
        "script.html",
        format_text(
            "<pre id=output></pre><script>"
            "const writeLine = (text) => output.append(encodeURIComponent(text + '\\n'));"
            "const queryAll = (query) => [...document.querySelectorAll(query)];"
            "const getCells = (row) => [...row.cells].map((c) => c.textContent.trim());"
            "const searchFor = (text) => { searchInput.value = text;"
            "  searchInput.dispatchEvent(new Event('input')); };"
            "const listNames = () => queryAll('.overview a').map((a) => a.textContent);"
            "const openFunction = (text) => { searchFor(text); queryAll('.overview a')[0].click();"
            "  dispatchEvent(new HashChangeEvent('hashchange')); };"
            "%s</script>",
            script));
    run_checked("zcx-lsda --html %s >page.html && cat script.html >>page.html", arguments);
    CommandResult outcome =
        run_shell("HOME=\"$PWD\" chromium --headless --disable-gpu --disable-quic "
                  "--no-first-run --disable-background-networking --disable-sync "
                  "--disable-component-update --user-data-dir=profile %s "
                  "--dump-dom page.html",
                  geteuid() == 0 ? "--no-sandbox" : "");
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    g_autofree char *output =
        g_uri_unescape_string(capture_group(outcome.out, "<pre id=\"output\">([^<]*)"), nullptr);
    return format_text("%s", output);
}

Test(html, the_overview_lists_each_function_once_and_a_function_shows_all_its_fragments)
{
    /* Both files have a static function `twin` with a cold fragment. */
    write_file("twin.cpp",
               "void work(int);\n"
               "[[gnu::used]] static void twin() { try { work(0); } catch (TYPE) { work(1); } }\n");
    run_checked("g++ -g -O2 -c" SHAPES " && g++ -O2 -c twin.cpp -DTYPE=short -o a.o && "
                "g++ -O2 -c twin.cpp -DTYPE=float -o b.o && ld -r shapes.o a.o b.o -o file");
    const char *output = run_in_browser(
        "file", "writeLine(listNames()[0] + ' ' + queryAll('section').length);"
                "queryAll('th button')[0].click(); writeLine(listNames().join('|'));"
                "searchFor('SPEC'); writeLine(listNames());"
                "searchFor('hidden shapes.cpp'); writeLine(listNames());"
                "searchFor('absent'); writeLine(queryAll('[role=status]')[0].textContent);"
                "searchFor('twin'); writeLine(queryAll('.overview tr').slice(1).map((row) => "
                "getCells(row)[2] + ' ' + getCells(row)[5]));"
                "openFunction('nested'); writeLine(queryAll('h2, .sites h4').map((h) => "
                "h.textContent).join('|'));"
                "searchFor(''); writeLine(listNames().length);");
    assert_same(output, "shapes::nested() 0\n"
                        "anything()|cleans_up()|shapes::nested()|specified()|twin()|twin()\n"
                        "specified()\n"
                        "shapes::nested()\n"
                        "No function matches.\n"
                        "catch short 2,catch float 2\n"
                        "shapes::nested()|entry|fragment [clone .cold]\n"
                        "6\n");
}

/* The number of elements, which decides the time to load, does not grow with the file. */
Test(html, a_page_of_20000_tables_builds_only_the_rows_that_it_shows)
{
    run_checked("gcc -DCOUNT=20000 -c " PROGRAMS "many_tables.S");
    const char *output = run_in_browser(
        "many_tables.o",
        "writeLine(queryAll('[role=status]')[0].textContent); writeLine(queryAll('main *').length "
        "< 3000);"
        "queryAll('main > button')[0].click(); writeLine(listNames().length);"
        "searchFor('0x21'); writeLine(listNames());"
        "openFunction('function_19999'); writeLine(getCells(queryAll('.sites tr')[1]));");
    assert_same(output, "20,000 functions, of which 200 are shown\ntrue\n400\nfunction_2\n"
                        "0x4e1f0-0x4e1f2,,0x4e1fc,cleanup\n");
}

Test(html, source_call_site_chain_and_bytes_are_highlighted_together)
{
    run_checked("g++ -g -O1 -c" SHAPES);
    const char *output = run_in_browser(
        "shapes.o nested",
        "const hoverOver = (row) => row.dispatchEvent(new MouseEvent('mouseover', {bubbles: "
        "true}));"
        "const findLine = (text) => queryAll('.source tr').find((row) => "
        "row.textContent.includes(text));"
        "const getHighlighted = (pane, cell) => queryAll(pane + ' .highlighted').map((row) => "
        "getCells(row)[cell]).join('|');"
        "hoverOver(findLine('work(2)'));"
        "writeLine(getHighlighted('.source', 1)); writeLine(getHighlighted('.sites', 3)); "
        "writeLine(getHighlighted('.bytes', 2));"
        "hoverOver(queryAll('.bytes tr').find((row) => row.textContent.includes(', Hidden')));"
        "writeLine(getHighlighted('.source', 1));"
        "hoverOver(document.body); writeLine(queryAll('.highlighted').length);"
        "findLine('work(2)').click(); hoverOver(document.body); "
        "writeLine(getHighlighted('.source', 1));"
        "writeLine(queryAll('[src], [href]:not([href^=\"#\"])').length + "
        "performance.getEntriesByType('resource').length);");
    assert_same(output, "work(2);\n"
                        "catch char const* \u2192 cleanup\n"
                        "call-site start|call-site length|landing pad|first action|"
                        "action filter|next action|action filter|next action|type entry\n"
                        "work(1);\n"
                        "0\n"
                        "work(2);\n"
                        "0\n");
}

Test(html, names_and_source_are_escaped)
{
    write_file("a <b>.cpp",
               "\xef\xbb\xbftemplate <class> struct img {}; void work(const char *);\r\n"
               "void f() { try { // caf\xe9\r\n"
               "work(\"</td><!--<script></script><img src=x>&amp;\");\r\n"
               "} catch (img<img<int>>) {} }\r\n");
    run_checked("g++ -g -c 'a <b>.cpp' -o '<i>.o' && "
                "objcopy --redefine-sym '_Z1fv=\"><script>f</script>' '<i>.o'");
    const char *output = run_in_browser(
        "'<i>.o'",
        "writeLine(listNames()); openFunction('');"
        "writeLine(queryAll('img, b, i').length + ' ' + queryAll('script:not([type])').length);"
        "for (const part of queryAll('title, h2, .source h3, .catch')) writeLine(part.textContent);"
        "for (const row of queryAll('.source tr')) writeLine(row.textContent);");
    assert_same(output, "\"><script>f</script>\n"
                        "0 3\n"
                        "Exception tables of <i>.o\n"
                        "\"><script>f</script>\n"
                        "catch img<img<int> >\n"
                        "a <b>.cpp\n"
                        "1template <class> struct img {}; void work(const char *);\n"
                        "2void f() { try { // caf\u00e9\n"
                        "3work(\"</td><!--<script></script><img src=x>&amp;\");\n"
                        "4} catch (img<img<int>>) {} }\n");
}
