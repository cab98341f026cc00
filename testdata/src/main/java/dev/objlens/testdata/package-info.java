/** What the tests of all modules share: where fixtures lie, and running other programs. */
@NullMarked
package dev.objlens.testdata;

import org.jspecify.annotations.NullMarked;
