package dev.objlens.spark;

import static org.apache.spark.sql.functions.conv;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.regexp_extract;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.BiFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/** Converts the ways in which data sets store ids and addresses to strings and longs, or arrays of those. */
final class InputColumns {
    private InputColumns() {}

    static Column buildIds(Column column, DataType type) {
        return convertAll(column, type, DataTypes.StringType, InputColumns::buildId);
    }

    static Column addresses(Column column, DataType type) {
        return convertAll(column, type, DataTypes.LongType, InputColumns::address);
    }

    /** Leaves an array of the wanted type alone, since Spark compiles no code for {@code transform}. */
    private static Column convertAll(
            Column column, DataType type, DataType wanted, BiFunction<Column, DataType, Column> convert) {
        if (type instanceof ArrayType array) {
            DataType elementType = array.elementType();
            return elementType.equals(wanted)
                    ? column
                    : transform(column, element -> convert.apply(element, elementType));
        }
        return convert.apply(column, type);
    }

    private static Column buildId(Column column, DataType type) {
        if (type.equals(DataTypes.BinaryType)) {
            return hex(column);
        }
        if (type.equals(DataTypes.StringType)) {
            return column;
        }
        throw new IllegalArgumentException(
                "a build id must be a string of hex digits or binary, not " + type.simpleString());
    }

    private static Column address(Column column, DataType type) {
        if (type.equals(DataTypes.LongType)) {
            return column;
        }
        if (type instanceof IntegralType) {
            // A narrow integer holds the upper half of its addresses as negative numbers.
            return column.cast(DataTypes.LongType).bitwiseAND((1L << (Byte.SIZE * type.defaultSize())) - 1);
        }
        // Spark reads Parquet's unsigned 64-bit integers as decimals. The upper half wraps to negative longs.
        if (type instanceof DecimalType decimal && decimal.scale() == 0) {
            Column twoTo64 = lit(new BigDecimal(BigInteger.ONE.shiftLeft(Long.SIZE)));
            return when(column.gt(Long.MAX_VALUE).and(column.lt(twoTo64)), column.minus(twoTo64))
                    .otherwise(column)
                    .try_cast(DataTypes.LongType);
        }
        if (type.equals(DataTypes.StringType)) {
            // The prefix is required, since "4096" could be decimal or hex. The radix -10 asks for a signed result.
            Column digits = regexp_extract(column, "^\\s*0[xX](\\p{XDigit}{1,16})\\s*$", 1);
            return when(digits.notEqual(""), conv(digits, 16, -10)).try_cast(DataTypes.LongType);
        }
        throw new IllegalArgumentException(
                "an address must be an integer or a string with 0x, not " + type.simpleString());
    }
}
