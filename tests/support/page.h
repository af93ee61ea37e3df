/* Examples of several files in the docs. Within a fenced block, a comment line of the form
 * "---- NAME ----" starts the file NAME. */
#ifndef ZCX_TEST_PAGE_H
#define ZCX_TEST_PAGE_H

/* Writes the files of docs/`page` into the current directory, and its `sh` blocks to commands.sh.
 */
void extract_page_files(const char *page);

#endif
