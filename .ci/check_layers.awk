# Usage: awk -f check_layers.awk layers.txt FILE...
# Reports each file outside the layers, and each include that goes against them.

function get_directory(path)
{
    sub(/\/[^\/]*$/, "", path)
    return path
}

function report_error(message)
{
    printf "%s:%d: error: %s\n", FILENAME, FNR, message
    error_count++
}

NR == FNR {
    if (!/^#/) {
        for (user = 1; user <= NF; user++) {
            line_count[$user]++
            for (used = user; used <= NF; used++)
                permission_count[$user, $used]++
        }
    }
    next
}

FNR == 1 {
    directory = get_directory(FILENAME)
    if (!(directory in line_count))
        report_error(directory " is not listed in " ARGV[1])
}

# An include without a directory is the architecture's header. Any file may include a public one.
/^#[ \t]*include[ \t]*".*\// && !/"zcx\// && directory in line_count {
    split($0, parts, "\"")
    header_directory = get_directory(parts[2])
    if (permission_count[directory, header_directory] != line_count[directory])
        report_error(directory " may not include a header of " header_directory)
}

END { exit error_count > 0 }
