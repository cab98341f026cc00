package dev.objlens.spark;

import dev.objlens.addr2line.Frame;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The answer for one address.
 *
 * @param frames the innermost first, with demangled names
 * @param reason why there are no frames, or else null
 */
record Answer(List<Frame> frames, @Nullable String reason) {
    private static final StructType FRAME = new StructType()
            .add("function", DataTypes.StringType)
            .add("file", DataTypes.StringType)
            .add("line", DataTypes.IntegerType)
            .add("column", DataTypes.IntegerType)
            .add("inlined", DataTypes.BooleanType);

    /** The type of the column that holds it. */
    static final StructType TYPE =
            new StructType().add("frames", DataTypes.createArrayType(FRAME)).add("reason", DataTypes.StringType);

    static Answer without(Enum<?> reason) {
        return new Answer(List.of(), reason.name());
    }
}
