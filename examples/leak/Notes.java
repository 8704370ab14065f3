import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

/** Reads the first line of a file, and forgets to close it. */
public class Notes {
    static BufferedReader open(String name) throws IOException {
        return new BufferedReader(new FileReader(name));
    }

    static String title(String name) throws IOException {
        return open(name).readLine();
    }

    public static void main(String[] args) throws IOException {
        title("Notes.java");
    }
}
