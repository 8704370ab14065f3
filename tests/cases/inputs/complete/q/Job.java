package q;

public class Job implements Runnable {
    public void run() {}

    public static class Other extends Job {}
}
