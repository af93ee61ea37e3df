// One function for each kind of C++ action chain. Tests name lines of this file.
struct Guard {
    ~Guard();
};
struct Base {
    virtual ~Base() {}
};
struct Other {};
struct Hidden {};
struct Derived : Other, Base, private Hidden {};
void work(int step);

namespace shapes
{
int nested()
{
    Guard guard;
    try {
        try {
            work(1);
        } catch (Hidden &) {
            return 1;
        } catch (Base &) {
            return 2;
        }
        work(2);
    } catch (const char *) {
        return 3;
    }
    return 0;
}
} // namespace shapes

int anything()
{
    try {
        work(3);
    } catch (int) {
        return 1;
    } catch (...) {
        return 2;
    }
    return 0;
}

void specified() throw(Base)
{
    work(4);
}

void cleans_up()
{
    Guard guard;
    work(5);
}
