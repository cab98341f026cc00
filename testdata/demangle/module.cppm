// Names attached to a module.
export module geometry.shapes:circle;
export struct Circle { Circle(); int area(Circle*); };
Circle::Circle() {}
int Circle::area(Circle*) { return 1; }
export namespace ns { template <class T> void draw(T, Circle) {} int count = Circle().area(nullptr); }
void use() { ns::draw(Circle(), Circle()); }
