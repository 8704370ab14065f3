interface Device { void power(boolean on); void volume(int level); }
class Radio implements Device { public void power(boolean on) {} public void volume(int level) {} }
class Television implements Device { public void power(boolean on) {} public void volume(int level) {} }
abstract class Remote {
    private final Device device;
    Remote(Device device) { this.device = device; }
    void switchOn() { device.power(true); }
    protected void setVolume(int level) { device.volume(level); }
    abstract void press();
}
class Simple extends Remote { Simple(Device device) { super(device); } void press() { switchOn(); } }
class Muting extends Remote { Muting(Device device) { super(device); } void press() { setVolume(0); } }
