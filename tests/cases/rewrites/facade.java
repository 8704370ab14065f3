class Lights { void dim(int level) { System.out.println(level); } }
class Screen { void lower() { System.out.println("down"); } void raise() { System.out.println("up"); } }
class Player { void play(String film) { System.out.println(film); } void stop() { System.out.println("stop"); } }
class Cinema {
    private final Lights lights = new Lights();
    private final Screen screen = new Screen();
    private final Player player = new Player();
    void watch(String film) { lights.dim(1); screen.lower(); player.play(film); }
    void end() { player.stop(); screen.raise(); lights.dim(9); }
}
class Evening { void spend(Cinema cinema) { cinema.watch("Up"); cinema.end(); } }
