/** Runs long enough for its methods to be compiled. */
public class Spin {
    static long mix(long x) {
        for (int i = 0; i < 1000; i++) {
            x = x * 31 + (x >>> 7);
        }
        return x;
    }

    public static void main(String[] arguments) {
        long x = 1;
        for (int i = 0; i < 200_000; i++) {
            x = mix(x);
        }
        System.out.println(x);
    }
}
