interface Phase { void coin(Turnstile gate); void push(Turnstile gate); }
class Locked implements Phase {
    public void coin(Turnstile gate) { gate.enter(new Unlocked()); }
    public void push(Turnstile gate) { System.out.println("pay first"); }
}
class Unlocked implements Phase {
    public void coin(Turnstile gate) { System.out.println("thank you"); }
    public void push(Turnstile gate) { gate.enter(new Locked()); }
}
class Turnstile {
    private Phase phase = new Locked();
    void enter(Phase next) { phase = next; }
    void coin() { phase.coin(this); }
    void push() { phase.push(this); }
}
