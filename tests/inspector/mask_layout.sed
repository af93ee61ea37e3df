# Masks what depends on the linker's layout or on the length of instructions, in zcx-lsda's output.
# Field names, encodings, calls' source lines, actions and types stay.

# In --hex: the rows that continue call-frame instructions, and the fields that hold a distance.
/^ +0x[0-9a-f]+ ( [0-9a-f]{2})+$/d
s/ ( [0-9a-f]{2})+ +(call-frame instructions)/ BYTES \2/
s/ ( [0-9a-f]{2})+ +(.*here)[-+][0-9]+/ BYTES \2/
s/ ( [0-9a-f]{2})+ +((function )?length|CIE pointer|call-site (start|length)|landing pad)( +\w+ +)[1-9][0-9]*:/ BYTES \2\5N:/

# In --size: the code, the unwind data and the percentages.
/^\$ zcx-lsda --size/,/^```/{
    s/^( +(code|unwind data \(.eh_frame\)|tables and unwind data) +)[0-9]+/\1N/
    s/^( +[0-9]+) +[0-9]+ +[0-9]+/\1 N N/
    s/[0-9.]+%/N%/
}

# In --diff: the bytes of a table whose offsets may need a second byte.
s/^(  table bytes +[0-9]+) +[0-9]+ +\+[0-9]+$/\1 N N/
s/^ +\+[0-9]+( .*  load)$/ N\1/

# Code that is inlined from the header.
s/zcx.h:[0-9]+/zcx.h:N/

# In --check: the start-up files differ.
s/[0-9]+ FDEs/N FDEs/

# A landing pad that starts with endbr64 has the line of the code before it.
s/(  |landing pad at )0x[0-9a-f]+ \((load.c|zcx.h):[0-9N]+\)/\1PAD/

s/0x[0-9a-f]+/ADDRESS/g
s/ +/ /g
