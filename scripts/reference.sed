# Shows Doxygen the headers' plain comments.

# The comment that opens a C++ header describes the file. The pragma makes room, so that no line below moves.
1,/^#pragma once/s,^//( |$),///\1,
1s,^///,/// \\file\n&,
/^#pragma once/d

# reference.dox says what these are.
s/detail::(ArrayView|MatrixView|ScalarView)/\1/g

# The C header has only C99's block comments. Its headings open groups.
1s,^/\* ,/** \\file\n,
0,/^\/\* ----/!s,^/\* ----,/** @} */ &,
$s,^#endif,/** @} */\n&,
s,/\* ---- ([^.]*)\.?(.*) ---- \*/,/** \\name \1\n\2 */ /** @{ */,
s,^( *)/\* ,\1/** ,
s,([^ ] +)/\* ,\1/**< ,
s/<operation>/\\<operation\\>/g
