import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

public class Mocked {
    static class Till {
        long total;

        static boolean isOpen() { return false; }

        long add(int amount, float rate) { return total += amount; }

        final String label(String text) { return text; }
    }

    interface Bank {
        void pay(int amount);

        default double fee() { return 1; }
    }

    public static void main(String[] none) {
        Till mock = mock(Till.class);
        when(mock.add(1, 0.5f)).thenReturn(7L);
        when(mock.add(-1, 0.5f)).thenThrow(new IllegalStateException());
        when(mock.label("asked")).thenReturn("told");
        mockStatic(Till.class).when(Till::isOpen).thenReturn(true);
        use(mock, spy(new Till()), new Till(), mock(Bank.class));
    }

    static void use(Till mock, Till spy, Till real, Bank bank) {
        mock.add(1, 0.5f);
        spy.add(2, 0.5f);
        real.add(3, 0.5f);
        mock.label("asked");
        Till.isOpen();
        bank.pay(4);
        bank.fee();
        try { mock.add(-1, 0.5f); } catch (IllegalStateException stubbed) { return; }
    }
}
